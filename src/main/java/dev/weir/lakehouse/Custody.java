package dev.weir.lakehouse;

import dev.weir.lakehouse.storage.Storage;
import dev.weir.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;

/// One of Weir's own databases as upkeep sees it: whole, whichever team has it, and down to the
/// pointers of its catalog. Only the workspace's owner gets here.
public final class Custody {
  /// A name, and the metadata file that it points at.
  public record Entry(TableName name, boolean isTable, String metadataLocation) {}

  private final Lakehouse lakehouse;
  private final Store store;
  private final DatabaseRow row;

  private Custody(Lakehouse lakehouse, Store store, DatabaseRow row) {
    this.lakehouse = lakehouse;
    this.store = store;
    this.row = row;
  }

  /// As `store` has them, which may be a copy of the control database. Attached catalogs are never
  /// among them, nor are databases that are being deleted.
  public static List<Custody> all(Lakehouse lakehouse, Store store) {
    return store.read(DatabaseRow::all).stream()
        .filter(row -> !row.isAttached() && row.status().equals(DatabaseRow.READY))
        .map(row -> new Custody(lakehouse, store, row))
        .toList();
  }

  public String id() {
    return row.id();
  }

  public String name() {
    return row.name();
  }

  public boolean isLocal() {
    return row.location().isEmpty();
  }

  public Storage storage() {
    return lakehouse.storage(row);
  }

  /// Its tables and views at one moment.
  public List<Entry> entries() {
    return store.read(
        control ->
            control.list(
                found ->
                    new Entry(
                        new TableName(Namespace.parse(found.getString(1)), found.getString(2)),
                        !Catalog.Kind.VIEW.name().equals(found.getString(3)),
                        found.getString(4)),
                "SELECT table_namespace, table_name, iceberg_type, metadata_location FROM"
                    + " iceberg_tables WHERE catalog_name = ? ORDER BY table_namespace, table_name",
                id()));
  }

  public Optional<String> metadataLocation(TableName table) {
    return store.read(
        control -> new Catalog(control, id()).metadataLocation(Catalog.Kind.TABLE, table));
  }

  /// Where the metadata file that follows this one goes.
  public String nextMetadataLocation(TableMetadata table) {
    return Entries.nextFile(
        storage().within(table.location()),
        table.properties(),
        Optional.of(table.metadataFileLocation()));
  }

  /// Moves a table to a state that has the same rows. False if another commit came first.
  public boolean swap(TableName table, TableMetadata before, TableMetadata after, String location) {
    return store.write(
        control -> {
          Catalog catalog = new Catalog(control, id());
          if (!catalog
              .metadataLocation(Catalog.Kind.TABLE, table)
              .equals(Optional.of(before.metadataFileLocation()))) {
            return false;
          }
          catalog.point(table, location);
          Provenance.find(control, id(), table)
              .ifPresent(source -> source.outlast(control, before, after));
          return true;
        });
  }

  /// When each of the folders that belong to no table was first found so.
  public Map<String, Instant> strays() {
    return store.read(control -> new Strays(control, id()).since());
  }

  /// Notes that just these folders belong to no table now.
  public void noteStrays(Set<String> folders, Instant now) {
    if (!strays().keySet().equals(folders)) {
      store.write(
          control -> {
            new Strays(control, id()).note(folders, now);
            return true;
          });
    }
  }

  /// Deletes a stray folder, unless a table has had it since `since`.
  public boolean removeStray(String folder, Instant since) {
    Storage database = storage();
    Storage home = database.within(database.location() + "/" + folder);
    if (!store.write(
        control ->
            !new Homes(database).isHeld(new Catalog(control, id()), home)
                && new Strays(control, id()).condemn(folder, since))) {
      return false;
    }
    home.deleteUnder(home.location());
    store.write(control -> new Strays(control, id()).forget(folder));
    return true;
  }
}
