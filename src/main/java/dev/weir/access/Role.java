package dev.weir.access;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/// What a member may do with a team's databases. Each role includes those before it.
public enum Role {
  /// Browses, previews and queries.
  READER("a Reader"),
  /// Also writes tables, and publishes and deletes models.
  WRITER("a Writer"),
  /// Also manages databases.
  ADMIN("a team administrator");

  private final String holder;

  Role(String holder) {
    this.holder = holder;
  }

  public static Role labelled(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }

  String holder() {
    return holder;
  }
}
