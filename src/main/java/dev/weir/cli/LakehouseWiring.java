package dev.weir.cli;

import dev.weir.lakehouse.CatalogTools;
import dev.weir.lakehouse.DatabaseList;
import dev.weir.lakehouse.DatabaseTools;
import dev.weir.lakehouse.ShareTools;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.ArrayList;
import java.util.List;

/// Wires the catalog and manage toolsets.
final class LakehouseWiring {
  static final List<Class<?>> COMMANDS =
      List.of(
          LoadCommand.class,
          RefreshCommand.class,
          AttachCommand.class,
          MaintainCommand.class,
          BackupCommand.class,
          RestoreCommand.class);

  private LakehouseWiring() {}

  static List<Tool> tools(Weir weir) {
    List<Tool> tools = new ArrayList<>(List.of(new DatabaseList(weir.lakehouse()).tool()));
    tools.addAll(new DatabaseTools(weir.lakehouse(), Toolset.MANAGE).tools());
    tools.addAll(new ShareTools(weir.lakehouse(), weir.models(), weir::address).tools());
    tools.addAll(new CatalogTools(weir.lakehouse(), weir.engine(), weir.scratch()).tools());
    return tools;
  }
}
