package dev.weir.lakehouse;

import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.lakehouse.Catalog.Kind;
import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.store.Names;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/// A table in Weir's own catalog. One transaction of the control database makes the database, the
/// namespace and the snapshot.
///
/// Local files are moved in within that transaction. S3 is too slow to keep other writers waiting,
/// so there the files go first, and the transaction only checks that nothing came between.
final class OwnDestination implements Destination {
  private record Target(
      DatabaseRow database, boolean isNewDatabase, Optional<String> metadataLocation) {}

  private record Stored(String location, TableMetadata metadata) {}

  private final Lakehouse lakehouse;
  private final Caller caller;
  private final Loader.Request request;

  /// What is made, if there is no such database or table.
  private final DatabaseRow newDatabase;

  private final UUID newTable = UUID.randomUUID();

  OwnDestination(Lakehouse lakehouse, Caller caller, Loader.Request request) {
    this.lakehouse = lakehouse;
    this.caller = caller;
    this.request = request;
    newDatabase =
        lakehouse.newDatabase(
            Membership.DEFAULT_TEAM, request.database(), Environment.DEVELOPMENT, "");
  }

  @Override
  public Optional<TableMetadata> existing() {
    return metadata(target(lakehouse.rights().teams(caller)));
  }

  @Override
  public String commit(Schema schema, List<DataFileWriter.Written> files, Witness witness) {
    Unfinished unfinished = new Unfinished(lakehouse);
    try {
      String database = commit(new Commit(request.table(), schema, files), witness);
      unfinished.unmark(newDatabase.id());
      return database;
    } finally {
      if (Files.notExists(lakehouse.folder(newDatabase.id()))) {
        unfinished.unmark(newDatabase.id());
      }
    }
  }

  private String commit(Commit commit, Witness witness) {
    return commit.attempt(
        () -> {
          List<Membership> teams = lakehouse.rights().teams(caller);
          Target seen = target(teams);
          Optional<Stored> uploaded = seen.database.location().map(_ -> write(commit, seen));
          return lakehouse
              .store()
              .write(
                  control -> {
                    Target target = target(control, teams);
                    boolean isLocal = uploaded.isEmpty() && target.database.location().isEmpty();
                    if (!isLocal
                        && !(target.database.id().equals(seen.database.id())
                            && target.metadataLocation.equals(seen.metadataLocation))) {
                      return Optional.empty();
                    }
                    if (target.isNewDatabase) {
                      target.database.insert(control);
                      if (isLocal) {
                        new Unfinished(lakehouse).mark(target.database.id());
                      }
                    }
                    Stored stored = uploaded.orElseGet(() -> write(commit, target));
                    new Catalog(control, target.database.id())
                        .point(request.table(), stored.location);
                    witness.see(control, target.database.id(), metadata(target), stored.metadata);
                    return Optional.of(target.database.id());
                  });
        });
  }

  private Stored write(Commit commit, Target target) {
    Storage storage = lakehouse.storage(target.database);
    TableMetadata base =
        Commit.next(
            metadata(target), request.mode(), commit.schema(), storage.location() + "/" + newTable);
    Storage table = storage.within(base.location());
    Optional<Storage> made =
        target.isNewDatabase
            ? Optional.of(storage)
            : Optional.of(table).filter(_ -> target.metadataLocation.isEmpty());
    commit.enter(table, made);
    TableMetadata next = commit.append(base);
    return new Stored(commit.writeMetadata(next), next);
  }

  private Optional<TableMetadata> metadata(Target target) {
    return target.metadataLocation.map(
        file ->
            lakehouse
                .tables()
                .get(lakehouse.storage(target.database), request.table(), file)
                .metadata());
  }

  private Target target(List<Membership> teams) {
    return lakehouse.store().read(control -> target(control, teams));
  }

  private Target target(Transaction control, List<Membership> teams) {
    Optional<DatabaseRow> found =
        Lakehouse.findNamed(
                teams.stream()
                    .flatMap(team -> DatabaseRow.ofTeam(control, team.id()).stream())
                    .toList(),
                request.database())
            .map(DatabaseRow::ready);
    DatabaseRow database = found.orElse(newDatabase);
    teams.stream()
        .filter(team -> team.id().equals(database.team()))
        .findFirst()
        .orElseThrow(Lakehouse::unknownDatabase)
        .require(found.isPresent() ? Role.WRITER : Role.ADMIN);
    if (found.isEmpty()) {
      Names.check("database", request.database());
    }
    Catalog catalog = new Catalog(control, database.id());
    if (catalog.metadataLocation(Kind.VIEW, request.table()).isPresent()) {
      throw Destination.isView(request.table());
    }
    Optional<String> location = catalog.metadataLocation(Kind.TABLE, request.table());
    location.ifPresent(_ -> Destination.requireNoTable(request, database.name()));
    return new Target(database, found.isEmpty(), location);
  }
}
