package dev.weir.lakehouse;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/// The stage that a database belongs to. It makes no difference to rights.
public enum Environment {
  DEVELOPMENT,
  ACCEPTANCE,
  PRODUCTION;

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
