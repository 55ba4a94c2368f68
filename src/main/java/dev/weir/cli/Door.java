package dev.weir.cli;

/// The way by which calls come in.
public enum Door {
  /// An agent that acts as the workspace's owner.
  STDIO,
  /// Users with keys.
  HTTP,
  /// The owner in person.
  COMMAND_LINE
}
