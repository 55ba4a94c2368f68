package dev.weir.lakehouse.storage;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import com.google.common.util.concurrent.Striped;
import dev.weir.config.Disk;
import dev.weir.config.Sizes;
import dev.weir.engine.RemoteFile;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;

/// Copies of remote files, in a bounded folder that all of a workspace's processes share.
///
/// A statement first records what it needs as one of the [Holds], which reserves room for what is
/// missing and protects all of it. Then it fetches. Room is made by removing the least recently
/// used copies that nobody holds. There is no index to go stale: a copy's time of modification is
/// that of its last use, and a copy gets its name only when it is whole. So a process may be killed
/// at any moment.
final class FileCache implements RemoteFile.Cache {
  private static final String PARTIAL = ".partial";
  private static final Duration PAUSE = Duration.ofMillis(100);

  private record Copy(Path path, long bytes, FileTime used) {}

  private final Path root;
  private final long capacity;
  private final Duration patience;
  private final Holds holds;

  /// Lets two statements of one process share a download.
  private final Striped<Lock> fetching = Striped.lazyWeakLock(1 << 16);

  /// `patience` is how long a statement waits for others to give up their room.
  FileCache(Path root, long capacity, Duration patience) {
    this.root = root;
    this.capacity = capacity;
    this.patience = patience;
    holds = new Holds(root.resolve(".holds"));
  }

  @Override
  public RemoteFile.Held hold(Collection<RemoteFile> files) throws InterruptedException {
    Map<Path, RemoteFile> wanted = new LinkedHashMap<>();
    files.forEach(file -> wanted.putIfAbsent(file.copy(), file));
    Map<Path, Long> sizes = Maps.transformValues(wanted, RemoteFile::bytes);
    requireRoomFor(wanted.values());
    try {
      List<RemoteFile> missing = new ArrayList<>();
      Holds.Hold hold = reserve(wanted, sizes, missing);
      try {
        Transfers.each(missing, Transfers.AT_ONCE, file -> fetch(file, hold.id()));
        return hold;
      } catch (IOException | InterruptedException | RuntimeException e) {
        hold.close();
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void requireRoomFor(Collection<RemoteFile> files) {
    long total = sum(files.stream().map(RemoteFile::bytes).toList());
    if (total > capacity) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "This would read %s of files from S3, and the cache for them holds %s.",
              Sizes.of(total),
              Sizes.of(capacity))
          .next(
              "Add a filter that leaves files out, such as on a partition column, or have an"
                  + " operator raise the setting 'storage_cache' or run this database on Trino.");
    }
  }

  /// Fills `missing` with the files that are still to be fetched.
  private Holds.Hold reserve(
      Map<Path, RemoteFile> wanted, Map<Path, Long> sizes, List<RemoteFile> missing)
      throws IOException, InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    while (true) {
      try (Holds.Turn turn = holds.takeTurn()) {
        missing.clear();
        for (RemoteFile file : wanted.values()) {
          if (!touch(file.copy())) {
            missing.add(file);
          }
        }
        if (missing.isEmpty() || makeRoom(turn.live(), sizes)) {
          return turn.add(sizes);
        }
      }
      if (System.nanoTime() - end >= 0) {
        throw Refusal.of(
                CommonCode.BUSY,
                "The cache of files from S3 is full of what other queries are reading.")
            .next("Try again in a moment, or have an operator raise the setting 'storage_cache'.");
      }
      Thread.sleep(PAUSE);
    }
  }

  private static boolean touch(Path copy) throws IOException {
    try {
      Files.setLastModifiedTime(copy, FileTime.from(Instant.now()));
      return true;
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  private boolean makeRoom(Map<String, Map<Path, Long>> live, Map<Path, Long> wanted)
      throws IOException {
    Map<Path, Long> held = new HashMap<>(wanted);
    live.values().forEach(held::putAll);
    long room = capacity - sum(held.values());
    if (room < 0) {
      return false;
    }
    List<Copy> spare = copies();
    spare.removeIf(copy -> held.containsKey(copy.path) || live.containsKey(fetcher(copy.path)));
    spare.sort(Comparator.comparing(Copy::used).reversed());
    for (Copy copy : spare) {
      boolean isAbandoned = !fetcher(copy.path).isEmpty();
      room -= isAbandoned ? 0 : copy.bytes;
      if (isAbandoned || room < 0) {
        Files.deleteIfExists(copy.path);
      }
    }
    return true;
  }

  /// The id of the hold under which a partial file is being fetched, or nothing for a whole one.
  private static String fetcher(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.endsWith(PARTIAL) ? name.substring(0, name.indexOf('.')) : "";
  }

  private List<Copy> copies() throws IOException {
    List<Copy> copies = new ArrayList<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.equals(holds.folder())
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            copies.add(new Copy(file, attributes.size(), attributes.lastModifiedTime()));
            return FileVisitResult.CONTINUE;
          }

          // A partial file has just been given its name, or a database deleted.
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
          }
        });
    return copies;
  }

  private void fetch(RemoteFile file, String holdId) throws IOException, InterruptedException {
    Path partial = file.copy().resolveSibling(holdId + "." + file.copy().getFileName() + PARTIAL);
    Lock lock = fetching.get(file.copy());
    lock.lockInterruptibly();
    try {
      if (!Files.exists(file.copy())) {
        Files.createDirectories(partial.getParent());
        file.download().to(partial);
        Disk.sync(partial);
        Files.move(partial, file.copy(), StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      lock.unlock();
      Files.deleteIfExists(partial);
    }
  }

  private static long sum(Collection<Long> sizes) {
    return sizes.stream().reduce(0L, (sum, size) -> LongMath.saturatedAdd(sum, Math.max(0, size)));
  }
}
