package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.CONFLICT;
import static dev.weir.tool.CommonCode.FORBIDDEN;
import static dev.weir.tool.CommonCode.NOT_FOUND;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Membership;
import dev.weir.access.Reach;
import dev.weir.access.Rights;
import dev.weir.access.Role;
import dev.weir.config.Folders;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.lakehouse.attached.Attachment;
import dev.weir.lakehouse.attached.Catalogs;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.Storages;
import dev.weir.store.Ids;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// The workspace's databases. Each is opened for a caller, whose rights are read at that moment.
public final class Lakehouse {
  /// The kind of the grants that [#holds] judges.
  public static final String GRANT = "database";

  private final Workspace workspace;
  private final Store store;
  private final Rights rights;
  private final Settings settings;
  private final Storages storages;
  private @Nullable TableCache tables;
  private @Nullable Catalogs catalogs;

  public Lakehouse(Workspace workspace, Settings settings, Store store, Rights rights) {
    this.settings = settings;
    storages = new Storages(workspace, settings);
    this.workspace = workspace;
    this.store = store;
    this.rights = rights;
  }

  /// An unknown database and someone else's get the same refusal.
  @CanIgnoreReturnValue
  public Database open(Caller caller, String databaseId, Role needed) {
    Database database = authorize(caller, databaseId, needed);
    database.row().ready();
    return database;
  }

  /// The databases of the caller's teams, but for those that are being deleted, or whose catalog
  /// wants a sign-in that the caller lacks.
  public List<Database> databases(Caller caller) {
    return visibleTo(caller).stream()
        .filter(row -> row.status().equals(DatabaseRow.READY))
        .filter(
            row ->
                Caller.Token.of(caller).isPresent()
                    || row.attachment()
                        .map(Attachment::parse)
                        .filter(Attachment::appliesUsersGrants)
                        .isEmpty())
        .map(row -> open(caller, row.id(), Role.READER))
        .toList();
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
    return open(caller, row.id(), Role.READER);
  }

  /// Whether the caller may still read all of the database.
  public boolean mayRead(Caller caller, String databaseId) {
    return reach(caller, databaseId).filter(Reach.Whole.class::isInstance).isPresent();
  }

  /// Judges a grant that another replica has written.
  public boolean holds(Caller caller, JsonNode terms) {
    return ReadGrant.read(this, caller, terms).holds();
  }

  public Storages storages() {
    return storages;
  }

  /// What the caller may still read of the database.
  Optional<Reach> reach(Caller caller, String databaseId) {
    return store
        .read(control -> DatabaseRow.find(control, databaseId))
        .filter(row -> row.status().equals(DatabaseRow.READY))
        .flatMap(row -> rights.reach(caller, row.id(), row.team()));
  }

  /// For a platform administrator, who may browse and manage the databases of every team. Also
  /// gives one that is being deleted.
  public Database administer(Caller caller, String databaseId) {
    rights.requirePlatformAdmin(caller);
    DatabaseRow row = row(databaseId);
    return new Database(
        this, row, caller, new Reach.Whole(new Membership(row.team(), "", Role.ADMIN)));
  }

  /// Also gives a database that is being deleted.
  public Database authorize(Caller caller, String databaseId, Role needed) {
    DatabaseRow row = row(databaseId);
    Reach reach =
        rights.reach(caller, row.id(), row.team()).orElseThrow(Lakehouse::unknownDatabase);
    switch (reach) {
      case Reach.Whole(Membership membership) -> membership.require(needed);
      case Reach.Shared shared when needed != Role.READER -> throw readOnly(row, shared);
      case Reach.Shared _ -> {}
    }
    return new Database(this, row, caller, reach);
  }

  public static Refusal readOnly(DatabaseRow row, Reach.Shared reach) {
    return Refusal.of(
        FORBIDDEN,
        "Database '%s' is shared with you read-only. Only its owning team, '%s', can change or"
            + " manage it.",
        row.name(),
        reach.owner());
  }

  private DatabaseRow row(String databaseId) {
    return store
        .read(control -> DatabaseRow.find(control, databaseId))
        .orElseThrow(Lakehouse::unknownDatabase);
  }

  public List<DatabaseRow> visibleTo(Caller caller) {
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

  public static Refusal unknownDatabase() {
    return Refusal.of(NOT_FOUND, "None of your databases has that id.")
        .next("Call list_databases, and pass a database's id (db-…), not its name.");
  }

  Path warehouse() {
    return workspace.warehouse();
  }

  Path folder(String databaseId) {
    return warehouse().resolve(databaseId);
  }

  /// A row that is yet to be inserted, with the storage that new databases get.
  DatabaseRow newDatabase(String team, String name, Environment environment, String description) {
    String id = Ids.next("db");
    return new DatabaseRow(
        id,
        team,
        name,
        environment,
        description,
        DatabaseRow.READY,
        System.currentTimeMillis(),
        storages.locationOfNew(id),
        Optional.empty());
  }

  Storage storage(DatabaseRow row) {
    if (row.isAttached()) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "Database '%s' is an attached catalog, which Weir does not serve to others.",
              row.name())
          .next("Connect to that catalog itself, or have its owner grant access there.");
    }
    return storages.open(row.id(), row.location());
  }

  Contents contents(DatabaseRow row, Caller caller) {
    return row.attachment()
        .<Contents>map(
            json ->
                new AttachedContents(
                    catalogs().open(row.id(), Attachment.parse(json), caller), tables()))
        .orElseGet(() -> new OwnContents(this, row));
  }

  /// Of an attached catalog, only the cached copies are Weir's to delete.
  void deleteFiles(DatabaseRow row) throws IOException {
    Folders.delete(storages.copiesOf(row.id()));
    if (!row.isAttached()) {
      Storage storage = storage(row);
      storage.deleteUnder(storage.location());
    }
  }

  synchronized Catalogs catalogs() {
    if (catalogs == null) {
      catalogs = new Catalogs(settings, storages);
    }
    return catalogs;
  }

  public Store store() {
    return store;
  }

  public Rights rights() {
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
