package dev.weir.grids.io;

import dev.weir.access.Location;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.function.IntFunction;

/// A file on this machine. Each read opens it anew, which costs microseconds and leaves nothing to
/// close.
final class LocalFile extends Resource {
  /// The JDK stages a read in native memory of the same size, and keeps that for the thread.
  private static final int LARGEST_READ = 1 << 18;

  private final Location.Local location;

  LocalFile(Visit visit, String name, Location.Local location) {
    super(visit, name);
    this.location = location;
  }

  @Override
  public Optional<Path> localPath() {
    return Optional.of(location.real());
  }

  @Override
  public boolean exists() throws IOException {
    return attributes().isPresent();
  }

  @Override
  public long size() throws IOException {
    return attributes().orElseThrow(this::notFound).size();
  }

  @Override
  Location location() {
    return location;
  }

  @Override
  Optional<ByteBuffer> read(Extent extent, IntFunction<ByteBuffer> allocator)
      throws IOException, InterruptedException {
    if (!exists()) {
      return Optional.empty();
    }
    try (FileChannel channel =
        FileChannel.open(location.real(), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
      long size = channel.size();
      boolean isWhole = extent.part() == Extent.Part.WHOLE;
      if (isWhole ? size > extent.length() : size < extent.end()) {
        throw isWhole ? tooLarge(extent.length()) : extent.truncated();
      }
      int length = isWhole ? (int) size : extent.length();
      long start = extent.part() == Extent.Part.TAIL ? size - length : extent.offset();
      ByteBuffer bytes = allocator.apply(length);
      for (int done = 0; done < length; done = bytes.position()) {
        if (channel.read(bytes.limit(done + Math.min(length - done, LARGEST_READ)), start + done)
            < 0) {
          throw extent.truncated();
        }
      }
      return Optional.of(bytes.flip());
    } catch (AccessDeniedException _) {
      throw denied();
    } catch (ClosedByInterruptException _) {
      throw new InterruptedException();
    }
  }

  /// Folders, pipes and devices are not files.
  private Optional<BasicFileAttributes> attributes() throws IOException {
    try {
      return Optional.of(Files.readAttributes(location.real(), BasicFileAttributes.class))
          .filter(BasicFileAttributes::isRegularFile);
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (AccessDeniedException _) {
      throw denied();
    } catch (IOException _) {
      if (Optional.ofNullable(location.real().getParent()).filter(Files::isDirectory).isEmpty()) {
        return Optional.empty();
      }
      throw Refusal.of(FileCode.READ_FAILED, "'%s' cannot be read.", name());
    }
  }

  private Refusal denied() {
    return Refusal.of(FileCode.READ_FAILED, "The server has no permission to read '%s'.", name());
  }
}
