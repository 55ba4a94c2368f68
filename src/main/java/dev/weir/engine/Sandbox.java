package dev.weir.engine;

import java.nio.file.Path;
import java.util.List;

/// What one DuckDB instance can open. DuckDB fixes that for the life of an instance, so a worker
/// keeps one instance for each sandbox it has served lately.
///
/// @param files single files of the user's, which may lie outside the engine's folders
/// @param purpose keeps apart the instances of users that must not see each other's tables
public record Sandbox(List<Path> folders, List<Path> files, String purpose) {
  public static final Sandbox EMPTY = new Sandbox(List.of());

  public Sandbox {
    folders = List.copyOf(folders);
    files = List.copyOf(files);
  }

  public Sandbox(List<Path> folders) {
    this(folders, List.of(), "");
  }

  public static Sandbox of(Path folder) {
    return new Sandbox(List.of(folder));
  }
}
