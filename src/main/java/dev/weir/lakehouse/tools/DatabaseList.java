package dev.weir.lakehouse.tools;

import dev.weir.access.Membership;
import dev.weir.lakehouse.DatabaseRow;
import dev.weir.lakehouse.Environment;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.tool.Caller;
import dev.weir.tool.Effect;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// The tool that lists a caller's teams, and the databases that are theirs or shared with them.
public record DatabaseList(Lakehouse lakehouse) {
  record Request() {}

  record User(String id, String name) {}

  record Own(
      String id,
      String name,
      String team,
      Environment environment,
      String description,
      String status) {}

  /// @param sharedWithTeam absent for an outside party
  record Shared(
      String id,
      String name,
      String team,
      Environment environment,
      String description,
      String ownerTeamName,
      Optional<String> sharedWithTeam,
      boolean shared,
      boolean readOnly) {}

  record Listing(
      User user, List<Membership> teams, List<Own> databases, List<Shared> sharedDatabases) {}

  public Tool tool() {
    return Tool.named("list_databases", Toolset.CATALOG)
        .describedAs("Start here. Lists your teams and roles, and the databases you can read.")
        .thatOnly(Effect.READS)
        .handling(Request.class, (call, _) -> list(call.caller()));
  }

  private Listing list(Caller caller) {
    List<Own> own =
        lakehouse.visibleTo(caller).stream()
            .map(
                row ->
                    new Own(
                        row.id(),
                        row.name(),
                        row.team(),
                        row.environment(),
                        row.description(),
                        row.status()))
            .toList();
    Set<String> listed = own.stream().map(Own::id).collect(Collectors.toCollection(HashSet::new));
    List<Shared> shared = new ArrayList<>();
    for (ReceivedShare received : ReceivedShare.by(caller, lakehouse)) {
      DatabaseRow row = received.database();
      if (listed.add(row.id())) {
        shared.add(
            new Shared(
                row.id(),
                row.name(),
                row.team(),
                row.environment(),
                row.description(),
                received.ownerName(),
                received.team(),
                true,
                true));
      }
    }
    return new Listing(
        new User(caller.id(), caller.name()), lakehouse.rights().teams(caller), own, shared);
  }
}
