package dev.weir.faults;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Follows system calls, and tells what a power cut could take from the weakest file system that
/// POSIX allows: a file's bytes until the file is synced, and a name until its folder is.
final class PowerCut {
  private static final Pattern STORED =
      Pattern.compile(
          ".*/(\\.weir/(control\\.db(-wal)?|warehouse/db-.*/.*|builds/live\\.duckdb)"
              + "|exports/[^./][^/]*|backup\\.zip|other/weir\\.yml)");

  private final Set<Path> files = new HashSet<>();
  private final Set<Path> unsyncedBytes = new HashSet<>();
  private final Set<Path> unsyncedNames = new HashSet<>();
  private final Set<Path> unsyncedAtCommit = new HashSet<>();
  private final Set<String> faults = new TreeSet<>();

  void follow(SystemCall call) {
    Path path = call.path();
    switch (call.effect()) {
      case CREATE -> {
        if (!files.contains(path)) {
          unsyncedNames.add(path);
        }
      }
      case MAKE_FOLDER -> unsyncedNames.add(path);
      case WRITE -> {
        files.add(path);
        unsyncedBytes.add(path);
        if (path.endsWith("control.db-wal")) {
          Path warehouse = path.resolveSibling("warehouse");
          atRisk().filter(file -> file.startsWith(warehouse)).forEach(unsyncedAtCommit::add);
        } else if (isStored(path) && !path.toString().contains("/.weir/")) {
          faults.add("written under its final name: " + path);
        }
      }
      case SYNC -> {
        unsyncedBytes.remove(path);
        unsyncedNames.removeIf(name -> path.equals(name.getParent()));
      }
      case RENAME, LINK -> name(call);
      case REMOVE -> all().forEach(set -> set.remove(path));
    }
  }

  /// A change begins. The transactions before it, of the test's own making, are not judged.
  void begin() {
    unsyncedAtCommit.clear();
    faults.clear();
  }

  /// What is wrong, now that the change has been acknowledged.
  Set<String> acknowledge() {
    atRisk().forEach(file -> faults.add("not synced when acknowledged: " + file));
    unsyncedAtCommit.forEach(file -> faults.add("not synced before the commit: " + file));
    return new TreeSet<>(faults);
  }

  private void name(SystemCall call) {
    for (Set<Path> set : all()) {
      set.remove(call.path());
      for (Path old : set.stream().filter(each -> each.startsWith(call.from())).toList()) {
        set.add(call.path().resolve(call.from().relativize(old)));
        if (call.effect() == SystemCall.Effect.RENAME) {
          set.remove(old);
        }
      }
    }
    unsyncedNames.remove(call.path());
    // Nobody sees a table's file before the commit. All else is seen as soon as it has its name.
    if (!call.path().toString().contains("/warehouse/")) {
      files.stream()
          .filter(file -> isStored(file) && file.startsWith(call.path()))
          .filter(file -> isAtRisk(file, call.path()))
          .forEach(file -> faults.add("named before it was synced: " + file));
    }
    if (!files.contains(call.path()) && isStored(call.path())) {
      faults.add("not seen being written: " + call.path());
    }
    unsyncedNames.add(call.path());
  }

  private Stream<Path> atRisk() {
    return files.stream().filter(file -> isStored(file) && isAtRisk(file, file.getRoot()));
  }

  private boolean isAtRisk(Path file, Path top) {
    return unsyncedBytes.contains(file)
        || Stream.iterate(file, Objects::nonNull, Path::getParent)
            .anyMatch(name -> name.startsWith(top) && unsyncedNames.contains(name));
  }

  private static boolean isStored(Path path) {
    return STORED.matcher(path.toString()).matches();
  }

  private List<Set<Path>> all() {
    return List.of(files, unsyncedBytes, unsyncedNames, unsyncedAtCommit);
  }
}
