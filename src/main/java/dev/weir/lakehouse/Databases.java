package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.CONFLICT;
import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.access.Teams;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.store.Names;
import dev.weir.store.Transaction;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;

/// Makes, changes and deletes databases, for a caller who has been found to have the right.
public record Databases(Lakehouse lakehouse) {
  public record Details(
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

  public Details create(String team, String name, Environment environment, String description) {
    Names.check("database", name);
    return change(
        control ->
            lakehouse
                .newDatabase(Teams.require(control, team).id(), name, environment, description)
                .insert(control));
  }

  public Details rename(Database database, String name) {
    return change(control -> current(control, database).rename(control, name));
  }

  public Details move(Database database, String team) {
    return change(
        control -> {
          DatabaseRow row = current(control, database);
          if (!Teams.require(control, team).id().equals(row.team())
              && !lakehouse.rights().shares(control).of(row.id()).isEmpty()) {
            throw Refusal.of(CONFLICT, "Database '%s' has shares, so it cannot move.", row.name())
                .next("Revoke them first; list_shares shows them.");
          }
          return row.moveTo(control, team);
        });
  }

  /// The shares go first and the row last, so that files are never left without one.
  public Deleted delete(Database database, String confirmName) throws IOException {
    DatabaseRow row = database.row();
    lakehouse
        .store()
        .write(
            control -> {
              int marked =
                  control.update(
                      "UPDATE databases SET status = ? WHERE id = ? AND name = ?",
                      DatabaseRow.DELETING,
                      row.id(),
                      confirmName);
              if (marked == 0) {
                throw Refusal.of(
                    INVALID_ARGUMENT,
                    "'confirm_name' must be the database's exact name. Nothing was deleted.");
              }
              return control.update("DELETE FROM shares WHERE database_id = ?", row.id());
            });
    finishDeleting(row);
    return new Deleted(true, row.id(), row.name(), row.environment());
  }

  void finishDeleting(DatabaseRow row) throws IOException {
    lakehouse.deleteFiles(row);
    lakehouse
        .store()
        .write(control -> control.update("DELETE FROM databases WHERE id = ?", row.id()));
  }

  public Details details(DatabaseRow row) {
    Optional<Storage> storage =
        row.isAttached() ? Optional.empty() : Optional.of(lakehouse.storage(row));
    return new Details(
        row.id(),
        row.name(),
        row.team(),
        row.description(),
        row.environment(),
        storage.map(Storage::bucket).orElse(""),
        storage.map(Storage::location).orElse(""),
        row.createdAt(),
        "Apache Iceberg",
        row.status());
  }

  private Details change(Function<Transaction, DatabaseRow> change) {
    return details(lakehouse.store().write(change));
  }

  /// The row as it stands under the write lock.
  public static DatabaseRow current(Transaction control, Database database) {
    return DatabaseRow.find(control, database.id()).orElseThrow(Lakehouse::unknownDatabase).ready();
  }
}
