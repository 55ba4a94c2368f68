package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.CONFLICT;
import static dev.weir.tool.CommonCode.NOT_FOUND;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Membership;
import dev.weir.access.Rights;
import dev.weir.access.Role;
import dev.weir.config.Workspace;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The workspace's databases. Each is opened for a caller, whose rights are read at that moment.
public final class Lakehouse {
  private final Workspace workspace;
  private final Store store;
  private final Rights rights;
  private @Nullable TableCache tables;

  public Lakehouse(Workspace workspace, Store store, Rights rights) {
    this.workspace = workspace;
    this.store = store;
    this.rights = rights;
  }

  /// An unknown database and someone else's get the same refusal.
  @CanIgnoreReturnValue
  public Database open(Caller caller, String databaseId, Role needed) {
    return new Database(this, authorize(caller, databaseId, needed).ready());
  }

  /// For the command line, where a database goes by its name. An id works too.
  public Database named(Caller caller, String name) {
    DatabaseRow row =
        findNamed(visibleTo(caller), name)
            .orElseThrow(
                () ->
                    Refusal.of(NOT_FOUND, "There is no database '%s'.", name)
                        .suggesting(
                            Spelling.closest(
                                name, visibleTo(caller).stream().map(DatabaseRow::name).toList()))
                        .next("'weir call list_databases' lists them, and 'weir load' makes one."));
    return new Database(this, row.ready());
  }

  /// Whether the caller may still read the database. What was read from it ends when this does.
  public boolean mayRead(Caller caller, String databaseId) {
    return store
        .read(control -> DatabaseRow.find(control, databaseId))
        .filter(row -> row.status().equals(DatabaseRow.READY))
        .flatMap(row -> rights.membership(caller, row.team()))
        .isPresent();
  }

  /// Also gives a database that is being deleted.
  DatabaseRow authorize(Caller caller, String databaseId, Role needed) {
    DatabaseRow row =
        store
            .read(control -> DatabaseRow.find(control, databaseId))
            .orElseThrow(Lakehouse::unknownDatabase);
    rights.membership(caller, row.team()).orElseThrow(Lakehouse::unknownDatabase).require(needed);
    return row;
  }

  List<DatabaseRow> visibleTo(Caller caller) {
    List<Membership> teams = rights.teams(caller);
    return store.read(
        control ->
            teams.stream()
                .flatMap(team -> DatabaseRow.ofTeam(control, team.id()).stream())
                .toList());
  }

  static Optional<DatabaseRow> findNamed(List<DatabaseRow> rows, String name) {
    List<DatabaseRow> found =
        rows.stream().filter(row -> row.name().equals(name) || row.id().equals(name)).toList();
    if (found.size() > 1) {
      throw Refusal.of(CONFLICT, "%d databases are named '%s'.", found.size(), name)
          .next(
              "Give the id of one instead: %s.",
              found.stream()
                  .map(row -> row.id() + " (" + row.environment().label() + ")")
                  .collect(joining(", ")));
    }
    return found.stream().findFirst();
  }

  static Refusal unknownDatabase() {
    return Refusal.of(NOT_FOUND, "None of your databases has that id.")
        .next("Call list_databases, and pass a database's id (db-…), not its name.");
  }

  Path folder(String databaseId) {
    return workspace.warehouse().resolve(databaseId);
  }

  Store store() {
    return store;
  }

  Rights rights() {
    return rights;
  }

  /// Made on first use, so that starting loads neither Iceberg nor the cache library.
  synchronized TableCache tables() {
    if (tables == null) {
      tables = new TableCache();
    }
    return tables;
  }
}
