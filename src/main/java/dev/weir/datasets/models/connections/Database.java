package dev.weir.datasets.models.connections;

import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.project.Connection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Where a connection leads. Its `toString` never shows a credential.
public sealed interface Database {
  /// The connection's name.
  String name();

  Dialect dialect();

  /// What a placeholder's name follows in its dbviews.
  default char mark() {
    return ':';
  }

  /// Its file, without links, and then the logs that may lie beside that. A server has none.
  List<Path> files();

  /// A DuckDB file, which workers read themselves.

  record DuckFile(String name, Path file, char mark) implements Database {
    @Override
    public Dialect dialect() {
      return Dialect.DUCKDB;
    }

    @Override
    public List<Path> files() {
      return withLogs(file, ".wal", ".wal.checkpoint", ".wal.recovery");
    }

    /// What models know it as.
    public String catalog() {
      return "db_" + name;
    }
  }

  /// A database that the server reads over JDBC.
  sealed interface Outside extends Database {}

  record SqliteFile(String name, Path file) implements Outside {
    @Override
    public Dialect dialect() {
      return Dialect.SQLITE;
    }

    @Override
    public List<Path> files() {
      return withLogs(file, "-wal");
    }
  }

  /// PostgreSQL, MySQL or MariaDB.
  ///
  /// @param url holds no credential
  /// @param options for the driver, with the user and the password
  record Server(String name, Dialect dialect, String url, Map<String, String> options)
      implements Outside {
    @Override
    public List<Path> files() {
      return List.of();
    }

    @Override
    public String toString() {
      return name + " " + url;
    }
  }

  /// A relative path starts from `root`.
  static Database of(Connection connection, Path root) {
    return new Uris(connection, root).read();
  }

  private static List<Path> withLogs(Path file, String... endings) {
    Path real = real(file);
    return Stream.concat(Stream.of(real), Stream.of(endings).map(ending -> Path.of(real + ending)))
        .toList();
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException _) {
      // It is missing, which only a call that reads it has to hear.
      return file;
    }
  }
}
