package dev.weir.config;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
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
  private final String prefix;
  private @Nullable Made made;
  private boolean isClosed;

  public TempFolder(Settings settings) {
    this(settings.get(PARENT).orElse(Path.of(System.getProperty("java.io.tmpdir"))));
  }

  public TempFolder(Path parent) {
    this(parent, PREFIX);
  }

  private TempFolder(Path parent, String prefix) {
    this.parent = parent.toAbsolutePath();
    this.prefix = prefix;
  }

  /// For a file that is to appear whole in one of the user's folders, and so is written on the same
  /// disk. What killed processes left there is cleared first.
  public static TempFolder hiddenIn(Path parent) throws IOException {
    TempFolder hidden = new TempFolder(parent, "." + PREFIX);
    try {
      hidden.clearLeftovers();
    } catch (IOException e) {
      hidden.close();
      throw e;
    }
    return hidden;
  }

  public synchronized Path path() throws IOException {
    if (isClosed) {
      throw Refusal.of(CommonCode.CANCELLED, "Weir is shutting down.");
    }
    while (made == null) {
      made = make(Files.createDirectories(parent).toRealPath(), prefix).orElse(null);
    }
    return made.path();
  }

  /// Empty if another process took the folder for a leftover before it was locked.
  private static synchronized Optional<Made> make(Path parent, String prefix) throws IOException {
    Path folder = Files.createTempDirectory(parent, prefix);
    FileChannel lock;
    try {
      lock = FileChannel.open(folder.resolve(LOCK), CREATE_NEW, WRITE);
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
    if (lock.tryLock() == null || Files.notExists(folder.resolve(LOCK))) {
      lock.close();
      return Optional.empty();
    }
    OWN.add(folder);
    return Optional.of(new Made(folder, lock));
  }

  /// Removes this user's folders whose process has ended.
  public void clearLeftovers() throws IOException {
    UserPrincipal user = Files.getOwner(path());
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(parent.toRealPath(), prefix + "*")) {
      for (Path folder : folders) {
        try {
          if (Files.isDirectory(folder, NOFOLLOW_LINKS)
              && Files.getOwner(folder, NOFOLLOW_LINKS).equals(user)) {
            clearIfAbandoned(folder);
          }
        } catch (NoSuchFileException | DirectoryNotEmptyException _) {
          // Another start has just removed it, or its process has just made its lock.
        }
      }
    }
  }

  private static synchronized void clearIfAbandoned(Path folder) throws IOException {
    if (OWN.contains(folder)) {
      return;
    }
    try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), WRITE)) {
      if (lock.tryLock() != null) {
        remove(folder);
      }
    } catch (NoSuchFileException _) {
      Files.delete(folder);
    }
  }

  /// The lock goes last, so that a kill leaves a folder that has its lock or is empty.
  private static void remove(Path folder) throws IOException {
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(folder, entry -> !entry.endsWith(LOCK))) {
      for (Path entry : entries) {
        Folders.delete(entry);
      }
    } catch (NoSuchFileException _) {
      // The system's own cleaner was first.
    }
    Folders.delete(folder);
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    if (made != null) {
      try (FileChannel _ = made.lock()) {
        remove(made.path());
      } catch (IOException e) {
        LOG.warn("Could not remove {}: {}", made.path(), e.toString());
      }
      OWN.remove(made.path());
      made = null;
    }
  }
}
