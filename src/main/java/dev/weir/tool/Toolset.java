package dev.weir.tool;

import java.util.Locale;

/// The groups in which tools are switched on, in the order in which they are listed.
public enum Toolset {
  CATALOG,
  SEMANTIC,
  MANAGE,
  DATASETS,
  GRIDS,
  SCRATCH,
  /// Served apart from the others, some of whose names it shares.
  ADMIN;

  /// Whether these tools exist at all for such a caller.
  public boolean isOpenTo(Caller caller) {
    return switch (caller) {
      case Caller.Owner _, Caller.User _, Caller.Unlinked _ -> true;
      case Caller.Guest _ -> this == DATASETS;
      case Caller.Outsider _ -> this == CATALOG || this == SEMANTIC || this == SCRATCH;
    };
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
