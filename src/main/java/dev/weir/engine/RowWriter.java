package dev.weir.engine;

import dev.weir.table.Value;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// Writes rows to a file, one value after another.
final class RowWriter implements RowStream.Sink, Closeable {
  private final Buffer buffer;
  private final DataOutputStream out;
  private long rowCount;

  RowWriter(Path file) throws IOException {
    buffer = new Buffer(Files.newOutputStream(file));
    out = new DataOutputStream(buffer);
  }

  @Override
  public void accept(List<Value> row) throws IOException {
    for (Value value : row) {
      ValueCodec.write(out, value);
    }
    rowCount++;
  }

  long rowCount() {
    return rowCount;
  }

  long size() {
    return buffer.written + buffer.length;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  /// The JDK's buffer takes a lock for every byte, and its count stops at 2 GB.
  private static final class Buffer extends OutputStream {
    private final OutputStream file;
    private final byte[] bytes = new byte[1 << 16];
    private int length;
    private long written;

    Buffer(OutputStream file) {
      this.file = file;
    }

    @Override
    public void write(int value) throws IOException {
      if (length == bytes.length) {
        flush();
      }
      bytes[length++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int count) throws IOException {
      if (count <= bytes.length - length) {
        System.arraycopy(source, offset, bytes, length, count);
        length += count;
      } else {
        flush();
        file.write(source, offset, count);
        written += count;
      }
    }

    @Override
    public void flush() throws IOException {
      file.write(bytes, 0, length);
      written += length;
      length = 0;
    }

    @Override
    public void close() throws IOException {
      try (file) {
        flush();
      }
    }
  }
}
