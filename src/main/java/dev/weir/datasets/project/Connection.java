package dev.weir.datasets.project;

/// A database that models read, as `squirrels.yml` declares it, with `{project_path}` expanded.
public record Connection(String name, String label, Type type, String uri) {
  public enum Type {
    SQLALCHEMY,
    DUCKDB,
    CONNECTORX,
    ADBC
  }

  /// Without the URI, which may hold a password.
  @Override
  public String toString() {
    return name;
  }
}
