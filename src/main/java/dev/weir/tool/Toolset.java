package dev.weir.tool;

import java.util.Locale;

/// The groups in which tools are switched on, in the order in which they are listed.
public enum Toolset {
  CATALOG,
  SEMANTIC,
  MANAGE,
  DATASETS,
  GRIDS,
  SCRATCH;

  /// For a guest, no tool exists but those of the datasets.
  boolean isOpenTo(Caller caller) {
    return this == DATASETS || !(caller instanceof Caller.Guest);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
