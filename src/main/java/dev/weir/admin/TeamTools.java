package dev.weir.admin;

import static dev.weir.tool.Toolset.ADMIN;

import dev.weir.access.Teams;
import dev.weir.store.Names;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Tool;
import java.util.List;
import java.util.Optional;

/// The tools that list, make, change and delete teams.
public record TeamTools(Teams teams) {
  static final String TEAM = "A team's id (team-…), from list_teams.";
  static final String DESCRIPTION = "What the team does.";

  record ListRequest() {}

  record CreateRequest(
      @Doc(Names.RULE) String name,
      @Doc(DESCRIPTION) @Range(max = 280) Optional<String> description) {}

  record UpdateRequest(
      @Doc(TEAM) String team,
      @Doc(Names.RULE) String name,
      @Doc(DESCRIPTION) @Range(max = 280) Optional<String> description) {}

  record DeleteRequest(@Doc(TEAM) String team) {}

  record Listing(List<Teams.Team> teams) {}

  record Deleted(boolean deleted, String team) {}

  public List<Tool> tools() {
    return List.of(
        Tool.named("list_teams", ADMIN)
            .describedAs("Lists all teams.")
            .thatOnly(Effect.READS)
            .handling(ListRequest.class, (_, _) -> new Listing(teams.list())),
        Tool.named("create_team", ADMIN)
            .describedAs("Creates a team without members. Add them with update_user_access.")
            .thatOnly(Effect.CREATES)
            .handling(
                CreateRequest.class,
                (_, request) -> teams.create(request.name, request.description.orElse(""))),
        Tool.named("update_team", ADMIN)
            .describedAs(
                "Replaces a team's name and description. Its id, members and databases stay.")
            .thatOnly(Effect.UPDATES)
            .handling(
                UpdateRequest.class,
                (_, request) ->
                    teams.update(request.team, request.name, request.description.orElse(""))),
        Tool.named("delete_team", ADMIN)
            .describedAs("Deletes a team that owns no database and is nobody's only team.")
            .thatOnly(Effect.DELETES)
            .handling(
                DeleteRequest.class,
                (_, request) -> {
                  teams.delete(request.team);
                  return new Deleted(true, request.team);
                }));
  }
}
