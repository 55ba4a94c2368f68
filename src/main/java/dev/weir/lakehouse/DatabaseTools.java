package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;

import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.config.Folders;
import dev.weir.store.Names;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// The tools that list, make, rename and delete databases.
public final class DatabaseTools {
  static final String DATABASE = "A database's id (db-…), from list_databases.";
  static final String NAME =
      "3 to 48 lower-case letters, digits, '_' or '-', starting with a letter.";

  record ListRequest() {}

  record CreateRequest(
      @Doc("The owning team's id (team-…), from list_databases.") String team,
      @Doc(NAME) String name,
      @Doc("The stage it belongs to.") @Default("development") Environment environment,
      @Doc("What it holds.") @Range(max = 280) Optional<String> description) {}

  record RenameRequest(@Doc(DATABASE) String database, @Doc(NAME) String name) {}

  record DeleteRequest(
      @Doc(DATABASE) String database, @Doc("The database's exact name.") String confirmName) {}

  record User(String id, String name) {}

  record Summary(
      String id,
      String name,
      String team,
      Environment environment,
      String description,
      String status) {}

  record Listing(
      User user, List<Membership> teams, List<Summary> databases, List<Summary> sharedDatabases) {}

  record Details(
      String id,
      String name,
      String team,
      String description,
      Environment environment,
      String bucket,
      String storageLocation,
      long createdAt,
      String engine,
      String status) {}

  record Deleted(boolean deleted, String database, String name, Environment environment) {}

  private final Lakehouse lakehouse;

  public DatabaseTools(Lakehouse lakehouse) {
    this.lakehouse = lakehouse;
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("list_databases", Toolset.CATALOG)
            .describedAs(
                "Lists your teams with your role in each, and the databases you can read. Start"
                    + " here: the other tools take a database's id.")
            .thatOnly(Effect.READS)
            .handling(ListRequest.class, (call, _) -> list(call.caller())),
        Tool.named("create_database", Toolset.MANAGE)
            .describedAs(
                "Creates an empty Iceberg database for a team that you administer. Its name must be"
                    + " new in that team and environment.")
            .thatOnly(Effect.CREATES)
            .handling(CreateRequest.class, this::create),
        Tool.named("rename_database", Toolset.MANAGE)
            .describedAs(
                "Renames a database of a team that you administer. Its id, data and grants stay.")
            .thatOnly(Effect.UPDATES)
            .handling(RenameRequest.class, this::rename),
        Tool.named("delete_database", Toolset.MANAGE)
            .describedAs(
                "Deletes a database with all its tables, models and files, for good. Ask the user"
                    + " first. If it is interrupted, call it again.")
            .thatOnly(Effect.DELETES)
            .handling(DeleteRequest.class, this::delete));
  }

  private Listing list(Caller caller) {
    List<Summary> databases =
        lakehouse.visibleTo(caller).stream()
            .map(
                row ->
                    new Summary(
                        row.id(),
                        row.name(),
                        row.team(),
                        row.environment(),
                        row.description(),
                        row.status()))
            .toList();
    return new Listing(
        new User(caller.id(), caller.name()),
        lakehouse.rights().teams(caller),
        databases,
        List.of());
  }

  private Details create(Call call, CreateRequest request) {
    lakehouse
        .rights()
        .membership(call.caller(), request.team)
        .orElseThrow(
            () ->
                Refusal.of(NOT_FOUND, "None of your teams has that id.")
                    .next("Call list_databases, and pass a team's id (team-…), not its name."))
        .require(Role.ADMIN);
    Names.check("database", request.name);
    return details(
        lakehouse
            .store()
            .write(
                control ->
                    DatabaseRow.create(
                        control,
                        request.team,
                        request.name,
                        request.environment,
                        request.description.orElse(""))));
  }

  private Details rename(Call call, RenameRequest request) {
    String id = lakehouse.open(call.caller(), request.database, Role.ADMIN).id();
    return details(
        lakehouse
            .store()
            .write(
                control ->
                    DatabaseRow.find(control, id)
                        .orElseThrow(Lakehouse::unknownDatabase)
                        .ready()
                        .rename(control, request.name)));
  }

  /// The row goes last, so that files are never left without one.
  private Deleted delete(Call call, DeleteRequest request) throws IOException {
    DatabaseRow row = lakehouse.authorize(call.caller(), request.database, Role.ADMIN).row();
    int marked =
        lakehouse
            .store()
            .write(
                control ->
                    control.update(
                        "UPDATE databases SET status = ? WHERE id = ? AND name = ?",
                        DatabaseRow.DELETING,
                        row.id(),
                        request.confirmName));
    if (marked == 0) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "'confirm_name' must be the database's exact name. Nothing was deleted.");
    }
    Folders.delete(lakehouse.folder(row.id()));
    lakehouse
        .store()
        .write(control -> control.update("DELETE FROM databases WHERE id = ?", row.id()));
    return new Deleted(true, row.id(), row.name(), row.environment());
  }

  private Details details(DatabaseRow row) {
    return new Details(
        row.id(),
        row.name(),
        row.team(),
        row.description(),
        row.environment(),
        row.id(),
        "file://" + lakehouse.folder(row.id()),
        row.createdAt(),
        "Apache Iceberg",
        row.status());
  }
}
