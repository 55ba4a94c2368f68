package dev.weir.wiring;

import dev.weir.lakehouse.tools.CatalogTools;
import dev.weir.lakehouse.tools.DatabaseList;
import dev.weir.lakehouse.tools.DatabaseTools;
import dev.weir.lakehouse.tools.ShareTools;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.ArrayList;
import java.util.List;

/// Wires the catalog and manage toolsets.
final class LakehouseWiring {

  private LakehouseWiring() {}

  static List<Tool> tools(Weir weir) {
    List<Tool> tools = new ArrayList<>(List.of(new DatabaseList(weir.lakehouse()).tool()));
    tools.addAll(new DatabaseTools(weir.lakehouse(), Toolset.MANAGE).tools());
    tools.addAll(new ShareTools(weir.lakehouse(), weir.models(), weir::address).tools());
    tools.addAll(new CatalogTools(weir.lakehouse(), weir.engine(), weir.scratch()).tools());
    return tools;
  }
}
