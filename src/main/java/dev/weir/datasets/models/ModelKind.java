package dev.weir.datasets.models;

import java.util.Locale;

/// The kinds of model, as the catalog names them.
public enum ModelKind {
  SEED,
  SOURCE,
  BUILD,
  DBVIEW,
  FEDERATE;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
