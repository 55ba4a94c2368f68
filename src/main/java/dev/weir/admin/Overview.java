package dev.weir.admin;

import dev.weir.tool.Effect;
import dev.weir.tool.Json;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/// The tool that gives Weir's health, and the answers of the main listing tools, at once.
public final class Overview {
  private static final Set<String> LISTINGS =
      Set.of("list_teams", "list_databases", "list_users", "list_shares");

  record Request() {}

  private Overview() {}

  /// `others` are the rest of the administrators' tools.
  public static Tool tool(Health health, List<Tool> others) {
    List<Tool> listings = others.stream().filter(tool -> LISTINGS.contains(tool.name())).toList();
    return Tool.named("get_overview", Toolset.ADMIN)
        .describedAs("Gives Weir's health, with all teams, databases, users and shares.")
        .thatOnly(Effect.READS)
        .handling(
            Request.class,
            (call, _) -> {
              ObjectNode overview = Json.object().putPOJO("health", health.report());
              for (Tool listing : listings) {
                overview.setAll(
                    Json.MAPPER.<ObjectNode>valueToTree(
                        listing.handler().handle(call, Json.object())));
              }
              return overview;
            });
  }
}
