package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.UNSUPPORTED;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Membership;
import dev.weir.access.Reach;
import dev.weir.access.Role;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.Vended;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;

/// A database as the catalog of another engine, for one request of one caller.
public final class IcebergCatalog {
  private final Store store;
  private final Database database;
  private final Caller caller;

  private IcebergCatalog(Store store, Database database, Caller caller) {
    this.store = store;
    this.database = database;
    this.caller = caller;
  }

  public static IcebergCatalog open(
      Lakehouse lakehouse, Caller caller, String databaseId, Role needed) {
    Database database = lakehouse.open(caller, databaseId, needed);
    if (database.isAttached()) {
      throw Refusal.of(
              UNSUPPORTED,
              "Database '%s' is another Iceberg catalog, which Weir does not pass on.",
              database.name())
          .next("Connect the engine to that catalog itself.");
    }
    return new IcebergCatalog(lakehouse.store(), database, caller);
  }

  /// The ids of the caller's own databases that can be opened so.
  public static List<String> ids(Lakehouse lakehouse, Caller caller) {
    return lakehouse.visibleTo(caller).stream()
        .filter(row -> !row.isAttached())
        .map(DatabaseRow::id)
        .toList();
  }

  public Database database() {
    return database;
  }

  public NamespaceEntries namespaces() {
    return new NamespaceEntries(this);
  }

  public TableEntries tables() {
    return new TableEntries(this);
  }

  public ViewEntries views() {
    return new ViewEntries(this);
  }

  /// What the caller needs to reach a table's files: for writing if its role and `most` both allow
  /// that.
  public Vended vend(TableMetadata table, Storage.Access most) {
    // A staged table has no file yet, and its location has just been checked.
    if (table.metadataFileLocation() != null && homes().of(table).isEmpty()) {
      return new Vended(Map.of(), Map.of());
    }
    boolean isWriter =
        database.reach() instanceof Reach.Whole(Membership membership)
            && membership.role().includes(Role.WRITER);
    return database
        .storage()
        .vend(table.location(), isWriter ? most : Storage.Access.READ, caller.id());
  }

  Homes homes() {
    return new Homes(database.storage());
  }

  <T> T read(Function<Catalog, T> question) {
    return store.read(control -> question.apply(new Catalog(control, database.id())));
  }

  /// Refuses if the database's deletion has begun since it was opened.
  @CanIgnoreReturnValue
  <T> T write(Function<Catalog, T> change) {
    return store.write(
        control -> {
          DatabaseRow.find(control, database.id()).orElseThrow(Lakehouse::unknownDatabase).ready();
          return change.apply(new Catalog(control, database.id()));
        });
  }

  void change(Consumer<Catalog> change) {
    write(
        catalog -> {
          change.accept(catalog);
          return true;
        });
  }
}
