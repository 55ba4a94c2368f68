package dev.weir.cli;

import dev.weir.access.Teams;
import dev.weir.admin.TeamTools;
import dev.weir.admin.UserTools;
import dev.weir.tool.Tool;
import java.util.ArrayList;
import java.util.List;

/// Wires the tools of platform administrators.
final class AdminWiring {
  private AdminWiring() {}

  static List<Tool> tools(Weir weir) {
    List<Tool> tools = new ArrayList<>(new TeamTools(new Teams(weir.store())).tools());
    tools.addAll(new UserTools(weir.store()).tools());
    return tools;
  }
}
