package dev.weir.cli;

import dev.weir.scratch.SqlAdditions;

/// Wires what the grids toolset adds to `run_sql`.
final class GridSqlWiring {
  private GridSqlWiring() {}

  static SqlAdditions additions(Weir weir, Door door) {
    return SqlAdditions.NONE;
  }
}
