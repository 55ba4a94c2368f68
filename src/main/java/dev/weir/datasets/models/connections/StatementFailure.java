package dev.weir.datasets.models.connections;

/// An outside database's own error, without credentials. Its text can hold data, so it is not for
/// every caller.
public final class StatementFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  StatementFailure(String message) {
    super(message);
  }
}
