package dev.weir.semantic.ossie;

import com.fasterxml.jackson.annotation.JsonValue;

/// Ossie's types of fields and metrics.
public enum Datatype {
  STRING("String"),
  INTEGER("Integer"),
  DECIMAL("Decimal"),
  FLOAT("Float"),
  BOOLEAN("Boolean"),
  DATE("Date"),
  TIME("Time"),
  DATE_TIME("DateTime"),
  DATE_TIME_TZ("DateTimeTz"),
  OPAQUE("Opaque");

  private final String spelling;

  Datatype(String spelling) {
    this.spelling = spelling;
  }

  @JsonValue
  public String spelling() {
    return spelling;
  }

  public boolean hasDay() {
    return this == DATE || this == DATE_TIME || this == DATE_TIME_TZ;
  }

  boolean isTemporal() {
    return hasDay() || this == TIME;
  }
}
