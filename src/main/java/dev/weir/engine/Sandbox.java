package dev.weir.engine;

import java.nio.file.Path;
import java.util.List;

/// The folders that one DuckDB instance can open. DuckDB fixes them for the life of an instance, so
/// a worker keeps one instance for each sandbox it has served lately.
public record Sandbox(List<Path> folders) {
  public static final Sandbox EMPTY = new Sandbox(List.of());

  public Sandbox {
    folders = List.copyOf(folders);
  }

  public static Sandbox of(Path folder) {
    return new Sandbox(List.of(folder));
  }
}
