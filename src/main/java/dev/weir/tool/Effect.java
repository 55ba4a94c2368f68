package dev.weir.tool;

/// What a tool does to stored things, from which MCP's hints follow.
public enum Effect {
  READS,
  CREATES,
  UPDATES,
  /// An update that takes something away from someone.
  MOVES,
  DELETES;

  public boolean isReadOnly() {
    return this == READS;
  }

  public boolean isIdempotent() {
    return this == READS || this == UPDATES || this == MOVES;
  }

  public boolean isDestructive() {
    return this == MOVES || this == DELETES;
  }
}
