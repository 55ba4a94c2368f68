package dev.weir.wiring;

import dev.weir.access.Teams;
import dev.weir.admin.Overview;
import dev.weir.admin.TeamTools;
import dev.weir.admin.UserTools;
import dev.weir.lakehouse.tools.DatabaseTools;
import dev.weir.lakehouse.tools.OversightTools;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.ArrayList;
import java.util.List;

/// Wires the tools of platform administrators.
final class AdminWiring {

  private AdminWiring() {}

  static List<Tool> tools(Weir weir) {
    List<Tool> tools = new ArrayList<>(new TeamTools(new Teams(weir.store())).tools());
    tools.addAll(new UserTools(weir.store()).tools());
    tools.addAll(new DatabaseTools(weir.lakehouse(), Toolset.ADMIN).tools());
    tools.addAll(new OversightTools(weir.lakehouse(), weir.models(), weir::address).tools());
    tools.addAll(SignInWiring.accountTools(weir));
    tools.addFirst(Overview.tool(weir.health(), tools));
    return tools;
  }
}
