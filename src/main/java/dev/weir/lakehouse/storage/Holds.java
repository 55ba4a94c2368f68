package dev.weir.lakehouse.storage;

import dev.weir.engine.RemoteFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Which copies in a [FileCache] are in use, by any process.
///
/// A hold is a file that lists paths and sizes. Its owner keeps a lock on it, which the kernel
/// releases however the process ends. Holds are read and added only in a [Turn], of which there is
/// one at a time.
record Holds(Path folder) {
  private static final Logger LOG = LoggerFactory.getLogger(Holds.class);
  private static final String TURN = "turn";

  /// File locks belong to a process, so they keep neither its threads apart nor two Weirs in it.
  private static final ReentrantLock TURN_IN_PROCESS = new ReentrantLock();

  /// Closing any channel to a file drops the process's lock on it, so our own are never opened.
  private static final Map<String, Map<Path, Long>> OWN = new ConcurrentHashMap<>();

  record Hold(String id, Path file, FileChannel lock) implements RemoteFile.Held {
    @Override
    public void close() {
      try (lock) {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        LOG.warn("Could not remove {}: {}", file, e.toString());
      } finally {
        OWN.remove(id);
      }
    }
  }

  Turn takeTurn() throws IOException, InterruptedException {
    Files.createDirectories(folder);
    TURN_IN_PROCESS.lockInterruptibly();
    try {
      return new Turn(folder, locked(folder.resolve(TURN)));
    } catch (IOException | RuntimeException e) {
      TURN_IN_PROCESS.unlock();
      throw e;
    }
  }

  private static FileChannel locked(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      FileLock _ = channel.lock();
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  record Turn(Path folder, FileChannel lock) implements AutoCloseable {
    Hold add(Map<Path, Long> sizes) throws IOException {
      String id = UUID.randomUUID().toString();
      Hold hold = new Hold(id, folder.resolve(id), locked(folder.resolve(id)));
      OWN.put(id, sizes);
      StringBuilder lines = new StringBuilder();
      // Relative, as another process may know the workspace by another path.
      sizes.forEach(
          (path, bytes) ->
              lines.append(bytes).append(' ').append(folder.relativize(path)).append('\n'));
      try {
        Channels.newOutputStream(hold.lock)
            .write(lines.toString().getBytes(StandardCharsets.UTF_8));
        return hold;
      } catch (IOException e) {
        hold.close();
        throw e;
      }
    }

    /// The paths and sizes of each hold, by its id. Those of processes that have ended are removed.
    Map<String, Map<Path, Long>> live() throws IOException {
      Map<String, Map<Path, Long>> live = new HashMap<>();
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(folder, file -> !file.endsWith(TURN))) {
        for (Path file : files) {
          String id = String.valueOf(file.getFileName());
          Map<Path, Long> own = OWN.get(id);
          (own == null ? read(file) : Optional.of(own)).ifPresent(sizes -> live.put(id, sizes));
        }
      }
      return live;
    }

    private Optional<Map<Path, Long>> read(Path file) throws IOException {
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        if (channel.tryLock() != null) {
          Files.deleteIfExists(file);
          return Optional.empty();
        }
        Map<Path, Long> sizes = new HashMap<>();
        for (String line : Files.readAllLines(file)) {
          String[] parts = line.split(" ", 2);
          sizes.put(folder.resolve(parts[1]).normalize(), Long.parseLong(parts[0]));
        }
        return Optional.of(sizes);
      } catch (NoSuchFileException _) {
        return Optional.empty();
      }
    }

    @Override
    public void close() throws IOException {
      try {
        lock.close();
      } finally {
        TURN_IN_PROCESS.unlock();
      }
    }
  }
}
