package dev.weir.lakehouse.upkeep;

import dev.weir.lakehouse.Custody;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.scan.TableState;
import dev.weir.lakehouse.storage.Storage;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/// Lets Iceberg's own operations commit to one table, with their checks and their retries.
final class Operations implements TableOperations {
  private final Custody database;
  private final TableName name;
  private final Storage home;
  private TableMetadata metadata;

  Operations(Custody database, TableName name) {
    this.database = database;
    this.name = name;
    metadata = read();
    home = database.storage().within(metadata.location());
  }

  Table table() {
    return new BaseTable(this, name.dotted(), _ -> {});
  }

  Storage home() {
    return home;
  }

  TableState state() {
    return TableState.current(() -> home, "", name.dotted(), metadata);
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    TableMetadata now = read();
    if (!Objects.equals(now.uuid(), metadata.uuid())) {
      throw gone();
    }
    // Iceberg tells states apart by identity.
    if (!now.metadataFileLocation().equals(metadata.metadataFileLocation())) {
      metadata = now;
    }
    return metadata;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    String location = database.nextMetadataLocation(base);
    TableMetadataParser.write(next, io().newOutputFile(location));
    boolean isSwapped;
    try {
      isSwapped = database.swap(name, base, next, location);
    } catch (RuntimeException e) {
      // The table may name the new files now, so nobody must clean them up.
      throw new CommitStateUnknownException(e);
    }
    if (!isSwapped) {
      io().deleteFile(location);
      throw new CommitFailedException("Another commit came first");
    }
  }

  @Override
  public FileIO io() {
    return home.io();
  }

  @Override
  public String metadataFileLocation(String file) {
    return home.location() + "/metadata/" + file;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(home.location(), Map.of());
  }

  private TableMetadata read() {
    return TableMetadataParser.read(
        database.storage().io(), database.metadataLocation(name).orElseThrow(Operations::gone));
  }

  private static LeftAlone gone() {
    return new LeftAlone("it was dropped or renamed meanwhile");
  }
}
