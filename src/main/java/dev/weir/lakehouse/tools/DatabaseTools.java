package dev.weir.lakehouse.tools;

import static dev.weir.tool.CommonCode.NOT_FOUND;

import dev.weir.access.Role;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Databases;
import dev.weir.lakehouse.Environment;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.store.Names;
import dev.weir.tool.Call;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.List;
import java.util.Optional;

/// The tools that make, rename and delete databases: for a team's administrators, and again for the
/// platform's.
public final class DatabaseTools {
  static final String DATABASE = "An id from list_databases.";

  record CreateRequest(
      @Doc("The owning team's id (team-…).") String team,
      @Doc(Names.RULE) String name,
      @Doc("The stage it belongs to.") @Default("development") Environment environment,
      @Doc("What it holds.") @Range(max = 280) Optional<String> description) {}

  record RenameRequest(@Doc(DATABASE) String database, @Doc(Names.RULE) String name) {}

  record DeleteRequest(
      @Doc(DATABASE) String database, @Doc("The database's exact name.") String confirmName) {}

  private final Lakehouse lakehouse;
  private final Databases databases;
  private final Toolset toolset;

  /// With [Toolset#ADMIN] the tools act on every team's databases.
  public DatabaseTools(Lakehouse lakehouse, Toolset toolset) {
    this.lakehouse = lakehouse;
    this.databases = new Databases(lakehouse);
    this.toolset = toolset;
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("create_database", toolset)
            .describedAs(
                "Creates an empty Iceberg database for a team that you administer. Its name must be"
                    + " new in that team and environment.")
            .thatOnly(Effect.CREATES)
            .handling(CreateRequest.class, this::create),
        Tool.named("rename_database", toolset)
            .describedAs(
                "Renames a database of a team that you administer. Its id, data and grants stay.")
            .thatOnly(Effect.UPDATES)
            .handling(
                RenameRequest.class,
                (call, request) -> databases.rename(managed(call, request.database), request.name)),
        Tool.named("delete_database", toolset)
            .describedAs(
                "Deletes a database with all its shares, tables, models and files, for good. Ask"
                    + " the user first. If it is interrupted, call it again.")
            .thatOnly(Effect.DELETES)
            .handling(
                DeleteRequest.class,
                (call, request) ->
                    databases.delete(managed(call, request.database), request.confirmName)));
  }

  private Databases.Details create(Call call, CreateRequest request) {
    if (toolset != Toolset.ADMIN) {
      lakehouse
          .rights()
          .membership(call.caller(), request.team)
          .orElseThrow(
              () ->
                  Refusal.of(NOT_FOUND, "None of your teams has that id.")
                      .next("Call list_databases, and pass a team's id (team-…), not its name."))
          .require(Role.ADMIN);
    }
    return databases.create(
        request.team, request.name, request.environment, request.description.orElse(""));
  }

  private Database managed(Call call, String database) {
    return toolset == Toolset.ADMIN
        ? lakehouse.administer(call.caller(), database)
        : lakehouse.authorize(call.caller(), database, Role.ADMIN);
  }
}
