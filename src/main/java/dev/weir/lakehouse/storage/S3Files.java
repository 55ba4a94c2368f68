package dev.weir.lakehouse.storage;

import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/// Iceberg's access to metadata and footers on S3. `resolver` refuses a location that lies outside.
record S3Files(S3Objects objects, Function<String, S3Location> resolver) implements FileIO {
  @Override
  public InputFile newInputFile(String location) {
    return new Input(objects, resolver.apply(location), location, OptionalLong.empty());
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new Input(objects, resolver.apply(location), location, OptionalLong.of(length));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(objects, resolver.apply(location), location);
  }

  @Override
  public void deleteFile(String location) {
    objects.delete(resolver.apply(location));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private record Input(S3Objects objects, S3Location object, String location, OptionalLong length)
      implements InputFile {
    @Override
    public long getLength() {
      return length.orElseGet(() -> objects.size(object));
    }

    @Override
    public SeekableInputStream newStream() {
      return new Blocks(objects, object, getLength());
    }

    @Override
    public boolean exists() {
      try {
        return objects.size(object) >= 0;
      } catch (NotFoundException _) {
        return false;
      }
    }
  }

  /// Iceberg's file names are random, so nothing is spent on asking whether one is taken.
  private record Output(S3Objects objects, S3Location object, String location)
      implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return new BufferedOutput(bytes -> objects.put(object, bytes));
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(objects, object, location, OptionalLong.empty());
    }
  }

  /// Reads in blocks that grow. One near the end reaches back, so that a Parquet footer comes in
  /// the same request as its length.
  private static final class Blocks extends SeekableInputStream {
    private static final int FIRST_BLOCK = 64 << 10;
    private static final int LARGEST_BLOCK = 16 << 20;

    private final S3Objects objects;
    private final S3Location object;
    private final long length;
    private byte[] block = new byte[0];
    private long start;
    private long position;

    Blocks(S3Objects objects, S3Location object, long length) {
      this.objects = objects;
      this.object = object;
      this.length = length;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long newPosition) {
      position = newPosition;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int wanted) {
      if (wanted == 0) {
        return 0;
      }
      if (position >= length) {
        return -1;
      }
      if (position < start || position >= start + block.length) {
        int size = Math.clamp(8L * block.length, FIRST_BLOCK, LARGEST_BLOCK);
        long from = Math.clamp(length - size, 0, position);
        block = objects.read(object, from, Math.min(size, length - from), length);
        start = from;
      }
      int from = Math.toIntExact(position - start);
      int count = Math.min(wanted, block.length - from);
      System.arraycopy(block, from, into, offset, count);
      position += count;
      return count;
    }
  }
}
