package dev.weir.engine;

import java.util.List;

/// What the server asks of a worker. Each but `Cancel` gets one final [Reply].
sealed interface Request {
  /// Starts a locked-down DuckDB instance.
  record Open(
      int instance,
      List<String> folders,
      List<String> files,
      String spillFolder,
      long memory,
      long spill,
      int threads)
      implements Request {}

  record Close(int instance) implements Request {}

  record Install(int instance, String extension) implements Request {}

  record Run(int instance, Sql sql, int mostRows, long mostBytes, Budget budget)
      implements Request {}

  /// A query whose rows all come back: in the reply if they are few, else as a [PackedTable].
  record RunWhole(int instance, Sql sql, Session.Expected expected, long mostBytes, Budget budget)
      implements Request {}

  record Cancel() implements Request {}

  record Budget(long addressSpace, long cpuSeconds) {}
}
