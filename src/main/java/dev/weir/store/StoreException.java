package dev.weir.store;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;

/// The control database could not be read or written.
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StoreException(SQLException cause) {
    super("The control database failed: " + cause.getMessage(), cause);
  }

  SQLException reason() {
    return (SQLException) requireNonNull(getCause());
  }
}
