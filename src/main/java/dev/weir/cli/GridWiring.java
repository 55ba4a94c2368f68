package dev.weir.cli;

import dev.weir.config.Setting;
import dev.weir.tool.Tool;
import java.util.List;

/// Wires the grids toolset.
final class GridWiring {
  static final List<Setting<?>> SETTINGS = List.of();

  private GridWiring() {}

  static List<Tool> tools(Weir weir, Door door) {
    return List.of();
  }
}
