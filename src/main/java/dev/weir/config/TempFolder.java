package dev.weir.config;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This process's private temporary folder. It is made on first use and removed on close.
///
/// Its owner holds a lock on a file inside, which the kernel releases however the process ends.
/// That is how a later start tells what a kill left behind from what is in use.
public final class TempFolder implements AutoCloseable {
  public static final Setting<Optional<Path>> PARENT =
      Setting.optional(
          "temp_folder",
          "Where scratch tables and spilled rows go. Default: the system's.",
          Path::of);

  private static final Logger LOG = LoggerFactory.getLogger(TempFolder.class);
  private static final String PREFIX = "weir-tmp-";
  private static final String LOCK = "in-use.lock";

  /// Closing any channel to a file drops the process's lock on it, so our own are never probed.
  private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

  private record Made(Path path, FileChannel lock) {}

  private final Path parent;
  private @Nullable Made made;
  private boolean isClosed;

  public TempFolder(Settings settings) {
    this(settings.get(PARENT).orElse(Path.of(System.getProperty("java.io.tmpdir"))));
  }

  public TempFolder(Path parent) {
    this.parent = parent.toAbsolutePath();
  }

  public synchronized Path path() throws IOException {
    if (isClosed) {
      throw Refusal.of(CommonCode.CANCELLED, "Weir is shutting down.");
    }
    if (made == null) {
      Path folder = Files.createTempDirectory(Files.createDirectories(parent).toRealPath(), PREFIX);
      OWN.add(folder);
      Path unlocked = folder.resolve("starting");
      FileChannel lock =
          FileChannel.open(unlocked, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      FileLock _ = lock.tryLock();
      Files.move(unlocked, folder.resolve(LOCK));
      made = new Made(folder, lock);
    }
    return made.path();
  }

  /// Removes this user's folders whose process has ended.
  public void clearLeftovers() throws IOException {
    Path own = path();
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(parent.toRealPath(), PREFIX + "*")) {
      for (Path folder : folders) {
        try {
          if (!OWN.contains(folder)
              && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
            clearIfAbandoned(folder);
          }
        } catch (NoSuchFileException _) {
          // Its process is only starting, or another start has just removed it.
        }
      }
    }
  }

  private static synchronized void clearIfAbandoned(Path folder) throws IOException {
    try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
      if (lock.tryLock() != null) {
        Folders.delete(folder);
      }
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    if (made != null) {
      try (FileChannel _ = made.lock()) {
        Folders.delete(made.path());
      } catch (IOException e) {
        LOG.warn("Could not remove {}: {}", made.path(), e.toString());
      }
      made = null;
    }
  }
}
