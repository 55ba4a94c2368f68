package dev.weir.tool;

import java.util.Locale;

/// The groups in which tools are switched on, in the order in which they are listed.
public enum Toolset {
  CATALOG,
  SEMANTIC,
  MANAGE,
  GRIDS,
  SCRATCH;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
