package dev.weir.datasets.project;

/// Who may read a dataset.
public enum Scope {
  PUBLIC(Level.GUEST),
  PROTECTED(Level.MEMBER),
  PRIVATE(Level.ADMIN);

  private final Level needed;

  Scope(Level needed) {
    this.needed = needed;
  }

  public boolean admits(Level level) {
    return level.includes(needed);
  }
}
