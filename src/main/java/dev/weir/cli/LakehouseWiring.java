package dev.weir.cli;

import dev.weir.lakehouse.CatalogTools;
import dev.weir.lakehouse.DatabaseTools;
import dev.weir.tool.Tool;
import java.util.ArrayList;
import java.util.List;

/// Wires the catalog and manage toolsets.
final class LakehouseWiring {
  static final List<Class<?>> COMMANDS = List.of(LoadCommand.class, AttachCommand.class);

  private LakehouseWiring() {}

  static List<Tool> tools(Weir weir) {
    List<Tool> tools = new ArrayList<>(new DatabaseTools(weir.lakehouse()).tools());
    tools.addAll(new CatalogTools(weir.lakehouse(), weir.engine(), weir.scratch()).tools());
    return tools;
  }
}
