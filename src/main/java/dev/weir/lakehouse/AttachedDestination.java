package dev.weir.lakehouse;

import dev.weir.access.Role;
import dev.weir.lakehouse.attached.Attachment;
import dev.weir.lakehouse.attached.OutsideCatalog;
import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/// A table in an attached catalog, which the operator has made writable.
record AttachedDestination(
    Lakehouse lakehouse, Caller caller, DatabaseRow row, Loader.Request request)
    implements Destination {
  @Override
  public Optional<TableMetadata> existing() {
    return find(catalog()).map(OutsideCatalog.Table::metadata);
  }

  @Override
  public String commit(Schema schema, List<DataFileWriter.Written> files, Witness witness) {
    Commit commit = new Commit(request.table(), schema, files);
    return commit.attempt(
        () -> {
          OutsideCatalog catalog = catalog();
          UpdateTableRequest update =
              find(catalog)
                  .map(table -> change(commit, table))
                  .orElseGet(() -> create(commit, catalog));
          return catalog.commit(name(), update) ? Optional.of(row.id()) : Optional.empty();
        });
  }

  private UpdateTableRequest change(Commit commit, OutsideCatalog.Table table) {
    TableMetadata base = table.metadata();
    commit.enter(table.files().get(), Optional.empty());
    List<MetadataUpdate> changes =
        commit
            .append(
                Commit.next(Optional.of(base), request.mode(), commit.schema(), base.location()))
            .changes();
    return new UpdateTableRequest(UpdateRequirements.forUpdateTable(base, changes), changes);
  }

  /// The catalog keeps nothing of a staged table, so the commit says all of it again.
  private UpdateTableRequest create(Commit commit, OutsideCatalog catalog) {
    OutsideCatalog.Table table =
        catalog.stage(
            name(), Commit.next(Optional.empty(), request.mode(), commit.schema(), "unplaced"));
    TableMetadata staged = table.metadata();
    List<MetadataUpdate> changes =
        new ArrayList<>(
            List.of(
                new MetadataUpdate.AssignUUID(staged.uuid()),
                new MetadataUpdate.UpgradeFormatVersion(staged.formatVersion()),
                new MetadataUpdate.AddSchema(staged.schema()),
                new MetadataUpdate.SetCurrentSchema(-1),
                new MetadataUpdate.AddPartitionSpec(staged.spec()),
                new MetadataUpdate.SetDefaultPartitionSpec(-1),
                new MetadataUpdate.AddSortOrder(staged.sortOrder()),
                new MetadataUpdate.SetDefaultSortOrder(-1),
                new MetadataUpdate.SetLocation(staged.location()),
                new MetadataUpdate.SetProperties(staged.properties())));
    commit.enter(table.files().get(), Optional.empty());
    changes.addAll(commit.append(staged).changes());
    return new UpdateTableRequest(UpdateRequirements.forCreateTable(changes), changes);
  }

  private OutsideCatalog catalog() {
    DatabaseRow now = lakehouse.open(caller, row.id(), Role.WRITER).row();
    Attachment attachment = Attachment.parse(now.attachment().orElseThrow());
    if (!attachment.writable()) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "Database '%s' is an attached catalog, and is read-only.",
              now.name())
          .next("An operator can change that with 'weir attach --update --writable'.");
    }
    return lakehouse.catalogs().open(row.id(), attachment, caller);
  }

  private Optional<OutsideCatalog.Table> find(OutsideCatalog catalog) {
    Optional<OutsideCatalog.Table> table = catalog.table(name());
    table.ifPresent(_ -> Destination.requireNoTable(request, row.name()));
    if (table.isEmpty() && catalog.view(name()).isPresent()) {
      throw Destination.isView(request.table());
    }
    return table;
  }

  private TableIdentifier name() {
    return AttachedContents.identifier(request.table());
  }
}
