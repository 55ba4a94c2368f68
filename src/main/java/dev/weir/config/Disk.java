package dev.weir.config;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/// Makes what was written survive a power cut. A file's bytes are safe once the file is synced, and
/// its name once its folder is.
public final class Disk {
  private Disk() {}

  /// Syncs a file's bytes, or a folder's list of names.
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    } catch (IOException e) {
      // Some folders may not be opened, and some file systems sync none, and answer EINVAL.
      boolean isImpossible =
          e instanceof AccessDeniedException || "Invalid argument".equals(e.getMessage());
      if (!isImpossible || !Files.isDirectory(path)) {
        throw e;
      }
    }
  }

  /// Syncs the folders above a path. Any that Weir can write may hold a new name, made by this
  /// process or by one that was killed before it synced.
  public static void syncName(Path path) throws IOException {
    for (Path folder = path.toRealPath().getParent(); folder != null; folder = folder.getParent()) {
      if (Files.isWritable(folder)) {
        sync(folder);
      }
    }
  }

  /// Gives a finished file a second name on the same disk, for good. Nobody sees a part of it under
  /// that name. The first name may be gone afterwards.
  ///
  /// @throws FileAlreadyExistsException rather than replace a file
  public static void publish(Path finished, Path name) throws IOException {
    sync(finished);
    try {
      Files.createLink(name, finished);
    } catch (FileAlreadyExistsException taken) {
      throw taken;
    } catch (FileSystemException _) {
      // Some file systems have no links. A move looks first, but not atomically.
      Files.move(finished, name);
    }
    syncName(name);
  }
}
