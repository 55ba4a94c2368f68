package dev.weir.lakehouse;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A catalog's tables, as other engines load and change them.
public final class TableEntries extends Entries {
  private static final Logger LOG = LoggerFactory.getLogger(TableEntries.class);
  private static final int MOST_CHANGES = 100;

  /// A table before a change, unless it is new, and after.
  private record Step(Optional<TableMetadata> before, TableMetadata after) {}

  TableEntries(IcebergCatalog owner) {
    super(owner, Catalog.Kind.TABLE);
  }

  public TableMetadata load(TableName name) {
    return owner.database().table(name).orElseThrow(() -> missing(name)).metadata();
  }

  /// A staged table is only worked out. It exists once a [Change] that creates it is committed.
  public TableMetadata create(TableName name, CreateTableRequest request) {
    requireFree(name);
    String location = owner.homes().allot(Optional.ofNullable(request.location()));
    TableMetadata table =
        judged(
            () ->
                TableMetadata.newTableMetadata(
                    request.schema(),
                    requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
                    requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
                    location,
                    request.properties()));
    Step step = new Step(Optional.empty(), table);
    if (request.stageCreate()) {
      new CommittedFiles(owner.homes().at(location), table).admit(step.before);
      return TableMetadata.buildFrom(table).discardChanges().build();
    }
    return commit(moves -> write(name, step, moves).after);
  }

  public TableMetadata register(TableName name, String metadataLocation, boolean mayReplace) {
    Storage home = owner.homes().aroundGiven(metadataLocation);
    TableMetadata table = readMetadata(home, metadataLocation, TableMetadataParser::read);
    requireHome(home, table.location());
    new CommittedFiles(home, table).admit(Optional.empty());
    adopt(new Move(name, home, Optional.empty(), metadataLocation), mayReplace);
    return table;
  }

  /// Drops the table, and then deletes its folder.
  public void purge(TableName name) {
    TableMetadata table = load(name);
    if (!table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "Table '%s' has gc.enabled=false, so its files are not deleted.",
              name.dotted())
          .next("Drop it without purging, or remove that property.");
    }
    Homes homes = owner.homes();
    Storage home =
        homes
            .of(table)
            .orElseThrow(
                () ->
                    Refusal.of(
                            CommonCode.FORBIDDEN,
                            "Table '%s' has no folder of its own, so no files are deleted.",
                            name.dotted())
                        .next("Drop it without purging."));
    owner.change(
        catalog -> {
          // The name may have passed to another table meanwhile.
          if (catalog
              .metadataLocation(Catalog.Kind.TABLE, name)
              .filter(now -> homes.isAround(home, now))
              .isEmpty()) {
            throw missing(name);
          }
          catalog.remove(name);
        });
    home.deleteUnder(home.location());
  }

  /// Makes all of the changes or none, and returns the tables as they are then.
  @CanIgnoreReturnValue
  public List<TableMetadata> commit(List<Change> changes) {
    if (changes.size() > MOST_CHANGES
        || changes.stream().map(Change::name).distinct().count() < changes.size()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "A transaction changes at most %d tables, and names each once.",
          MOST_CHANGES);
    }
    List<Step> steps =
        commit(
            moves -> {
              List<Step> planned = changes.stream().map(this::plan).toList();
              List<Step> written = new ArrayList<>();
              for (int index = 0; index < changes.size(); index++) {
                written.add(write(changes.get(index).name(), planned.get(index), moves));
              }
              return written;
            });
    steps.forEach(this::deleteOldMetadata);
    return steps.stream().map(Step::after).toList();
  }

  private Step plan(Change change) {
    if (change.creates()) {
      if (change.requirements().size() > 1) {
        throw Refusal.of(
            CommonCode.INVALID_ARGUMENT,
            "A commit that creates a table can have no other requirement.");
      }
      requireFree(change.name());
      return new Step(
          Optional.empty(), judged(() -> updated(blank(change), change).assignUUID().build()));
    }
    TableMetadata before = load(change.name());
    TableMetadata after =
        judged(
            () -> {
              change.requirements().forEach(requirement -> requirement.validate(before));
              return updated(TableMetadata.buildFrom(before), change).build();
            });
    requireKept("UUID", String.valueOf(before.uuid()), String.valueOf(after.uuid()));
    requireKept("location", before.location(), after.location());
    return new Step(Optional.of(before), after);
  }

  private static void requireKept(String what, String before, String after) {
    if (!before.equals(after)) {
      throw Refusal.of(CommonCode.FORBIDDEN, "A table's %s cannot be changed.", what)
          .next("Create another table instead.");
    }
  }

  /// A version cannot be lowered, so it is set from the start.
  private static TableMetadata.Builder blank(Change change) {
    return change.updates().stream()
        .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
        .map(
            update ->
                TableMetadata.buildFromEmpty(
                    ((MetadataUpdate.UpgradeFormatVersion) update).formatVersion()))
        .findFirst()
        .orElseGet(TableMetadata::buildFromEmpty);
  }

  private static TableMetadata.Builder updated(TableMetadata.Builder table, Change change) {
    change.updates().forEach(update -> update.applyTo(table));
    return table;
  }

  /// Returns the step with the location of its new file.
  private Step write(TableName name, Step step, List<Move> moves) {
    Optional<String> from = step.before.map(TableMetadata::metadataFileLocation);
    Storage home = home(from, requireNonNullElse(step.after.location(), ""));
    if (from.isPresent() && step.after.changes().isEmpty()) {
      // Its requirements still have to hold when the others' changes are stored.
      moves.add(new Move(name, home, from, from.get()));
      return step;
    }
    new CommittedFiles(home, step.after).admit(step.before);
    String file = nextFile(home, step.after.properties(), from);
    // What Iceberg could not read back must not be stored.
    TableMetadata stored =
        judged(() -> TableMetadataParser.fromJson(file, TableMetadataParser.toJson(step.after)));
    moves.add(new Move(name, home, from, file));
    TableMetadataParser.write(stored, home.io().newOutputFile(file));
    return new Step(step.before, stored);
  }

  /// For tables that ask for it, with `write.metadata.delete-after-commit.enabled`.
  private void deleteOldMetadata(Step step) {
    try {
      step.before.ifPresent(
          before ->
              CatalogUtil.deleteRemovedMetadataFiles(
                  owner.homes().at(before.location()).io(), before, step.after));
    } catch (RuntimeException e) {
      LOG.warn("Old metadata files were left behind: {}", e.getMessage());
    }
  }
}
