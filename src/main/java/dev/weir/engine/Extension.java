package dev.weir.engine;

import java.sql.Connection;
import java.sql.SQLException;

/// SQL functions written in Java. A worker makes one through its public constructor, when a
/// [Session] installs it.
public interface Extension {
  void register(Connection duckdb) throws SQLException;
}
