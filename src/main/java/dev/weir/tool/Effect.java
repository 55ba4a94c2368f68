package dev.weir.tool;

/// What a tool does to stored things, from which MCP's hints follow.
public enum Effect {
  READS,
  CREATES,
  UPDATES,
  DELETES;

  public boolean isReadOnly() {
    return this == READS;
  }

  public boolean isIdempotent() {
    return this == READS || this == UPDATES;
  }

  public boolean isDestructive() {
    return this == DELETES;
  }
}
