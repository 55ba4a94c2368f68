package dev.weir.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What workers may read: the engine's folders, and the files that sandboxes have named.
final class Confinement {
  /// Landlock's rules hold for a file, not for its name, so a replaced file is another grant.
  record Grant(Path path, @Nullable Object identity) {}

  private final List<Path> folders;
  private final Set<Path> files = new LinkedHashSet<>();

  Confinement(List<Path> folders) {
    this.folders = folders;
  }

  void add(List<Path> more) {
    files.addAll(more);
  }

  /// For a worker that starts now.
  List<Grant> all() {
    return existing(files);
  }

  List<Grant> neededFor(Sandbox sandbox) {
    return existing(sandbox.files());
  }

  /// The warehouse, for one, may be made after the first worker has started.
  private List<Grant> existing(Collection<Path> wanted) {
    List<Grant> grants = new ArrayList<>();
    for (Path path : Stream.concat(folders.stream(), wanted.stream()).toList()) {
      try {
        if (Files.exists(path)) {
          grants.add(
              new Grant(path, Files.readAttributes(path, BasicFileAttributes.class).fileKey()));
        }
      } catch (IOException _) {
        // It has just gone, and a query that needs it says so.
      }
    }
    return grants;
  }
}
