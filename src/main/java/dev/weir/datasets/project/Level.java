package dev.weir.datasets.project;

import java.util.Locale;

/// How far a caller is trusted. Each level includes those before it.
public enum Level {
  GUEST,
  MEMBER,
  ADMIN;

  public boolean includes(Level other) {
    return compareTo(other) >= 0;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
