package dev.weir.cli;

import dev.weir.tool.Tool;
import java.util.List;

/// Wires the catalog and manage toolsets.
final class LakehouseWiring {
  private LakehouseWiring() {}

  static List<Tool> tools(Weir weir) {
    return List.of();
  }
}
