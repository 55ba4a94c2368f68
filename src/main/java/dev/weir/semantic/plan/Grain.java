package dev.weir.semantic.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/// The periods by which a time can be grouped.
public enum Grain {
  DAY,
  WEEK,
  MONTH,
  QUARTER,
  YEAR;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
