package dev.weir.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/// A file that a statement reads at `copy`, where the server has to put it first: workers have no
/// network.
///
/// @param bytes the most room that the copy takes
public record RemoteFile(Path copy, long bytes, Download download, Cache cache) {
  /// Writes the file's contents to a path that does not exist yet.
  @FunctionalInterface
  public interface Download {
    void to(Path file) throws IOException, InterruptedException;
  }

  /// The one place where a workspace keeps its copies.
  public interface Cache {
    /// Returns once all the copies are there, and keeps them until the result is closed.
    Held hold(Collection<RemoteFile> files) throws InterruptedException;
  }

  /// Copies that are in use.
  public interface Held extends AutoCloseable {
    @Override
    void close();
  }

  public static Held hold(List<RemoteFile> files) throws InterruptedException {
    return files.isEmpty() ? () -> {} : files.getFirst().cache.hold(files);
  }
}
