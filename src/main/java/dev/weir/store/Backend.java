package dev.weir.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/// What differs between the systems that can hold the control database. Statements are written
/// once, in the SQL that they share, and as SQLite numbers its parameters.
sealed interface Backend permits Sqlite, Postgres {
  /// What a transaction is for.
  enum Mode {
    READ,
    /// Alone among the writers of all processes.
    WRITE,
    /// For rows on which no rule depends, so that other writers need not wait.
    WRITE_ASIDE
  }

  /// A statement as the system takes it.
  ///
  /// @param order for each of its parameters, the place of that among the given ones
  record Translated(String sql, Optional<List<Integer>> order) {}

  /// Whether anything has been stored yet, by any process.
  boolean exists();

  Connection connect() throws SQLException;

  void begin(Transaction database, Mode mode);

  void commit(Transaction database);

  Translated translate(String statement);

  /// A migration's script, with this system's own types.
  String translateScript(String script);

  /// It is 0 for a database that is still empty.
  int version(Transaction database);

  void setVersion(Transaction database, int version);

  /// Whether the failure is of the connection, rather than of the statement.
  boolean isUnreachable(SQLException failure);

  /// Whether a commit that failed so may still turn out to be stored.
  default boolean mayHaveCommitted(SQLException failure) {
    return isUnreachable(failure);
  }
}
