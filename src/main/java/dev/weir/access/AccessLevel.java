package dev.weir.access;

import java.util.Locale;

/// Which datasets a user may read. It has no bearing on teams and their databases.
public enum AccessLevel {
  MEMBER,
  ADMIN;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
