package dev.weir.cli;

import dev.weir.tool.Tool;
import java.util.List;

/// Wires the catalog and manage toolsets.
final class LakehouseWiring {
  static final List<Class<?>> COMMANDS = List.of();

  private LakehouseWiring() {}

  static List<Tool> tools(Weir weir) {
    return List.of();
  }
}
