package dev.weir.engine;

/// What a worker tells the server.
sealed interface Reply {
  record Working(double fraction) implements Reply {}

  /// `resident` is the worker's memory in bytes, or 0 where the system does not tell
  record Done(Result result, long resident) implements Reply {}

  record Failed(String message, long resident) implements Reply {}
}
