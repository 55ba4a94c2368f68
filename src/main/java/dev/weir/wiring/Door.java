package dev.weir.wiring;

import java.util.Locale;

/// The way by which calls come in.
public enum Door {
  /// An agent that acts as the workspace's owner.
  STDIO,
  /// Users with keys.
  HTTP,
  /// The owner in person.
  COMMAND_LINE;

  /// As the audit trail names it.
  public String label() {
    return this == COMMAND_LINE ? "cli" : name().toLowerCase(Locale.ROOT);
  }
}
