package dev.weir.lakehouse.tools;

import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.tool.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// Iceberg's metadata in the form that `describe_table` and `describe_view` give it. Snapshot ids
/// are text, as JavaScript would round them.
final class Descriptions {
  private static final int MOST_SNAPSHOTS = 10;
  private static final int MOST_VERSIONS = 5;
  private static final Pattern SECRET =
      Pattern.compile("secret|token|credential|password|authorization|accesskey|privatekey");
  private static final Pattern SUMMARY_KEY = Pattern.compile("(total|added|deleted|removed)-.*");

  record Field(int id, String name, String type, boolean required, @Nullable String doc) {}

  record Ref(
      String name,
      String snapshotId,
      String type,
      @Nullable Integer minSnapshotsToKeep,
      @Nullable Long maxSnapshotAgeMs,
      @Nullable Long maxRefAgeMs) {}

  record Change(
      String id,
      @Nullable String parentId,
      long timestamp,
      @Nullable Integer schemaId,
      Map<String, String> summary) {}

  record Step(String snapshotId, long timestamp) {}

  record OfTable(
      String name,
      Namespace namespace,
      @Nullable String uuid,
      int formatVersion,
      String location,
      List<Field> columns,
      Map<String, String> properties,
      @Nullable String currentSnapshotId,
      long updatedAt,
      List<Ref> refs,
      List<JsonNode> partitionSpecs,
      int defaultSpecId,
      List<JsonNode> sortOrders,
      int defaultSortOrderId,
      int snapshotCount,
      List<Change> snapshots,
      List<Step> history) {}

  record Definition(String dialect, String sql) {}

  record Version(
      int id,
      long timestamp,
      int schemaId,
      List<String> defaultNamespace,
      @Nullable String defaultCatalog,
      List<Definition> representations) {}

  record OfView(
      String name,
      Namespace namespace,
      String uuid,
      int formatVersion,
      String location,
      List<Field> columns,
      Map<String, String> properties,
      int currentVersionId,
      List<Version> versions) {}

  private Descriptions() {}

  static OfTable of(LakeTable table) {
    TableMetadata metadata = table.metadata();
    return new OfTable(
        table.name().name(),
        table.name().namespace(),
        metadata.uuid(),
        metadata.formatVersion(),
        metadata.location(),
        fields("", metadata.schema().columns()).toList(),
        withoutSecrets(metadata.properties()),
        metadata.currentSnapshot() == null
            ? null
            : Long.toString(metadata.currentSnapshot().snapshotId()),
        metadata.lastUpdatedMillis(),
        new TreeMap<>(metadata.refs())
            .entrySet().stream().map(ref -> ref(ref.getKey(), ref.getValue())).toList(),
        metadata.specs().stream()
            .map(spec -> Json.MAPPER.readTree(PartitionSpecParser.toJson(spec)))
            .toList(),
        metadata.defaultSpecId(),
        metadata.sortOrders().stream()
            .map(order -> Json.MAPPER.readTree(SortOrderParser.toJson(order)))
            .toList(),
        metadata.defaultSortOrderId(),
        metadata.snapshots().size(),
        metadata.snapshots().reversed().stream()
            .sorted(
                Comparator.comparingLong(Snapshot::sequenceNumber)
                    .thenComparingLong(Snapshot::timestampMillis)
                    .reversed())
            .limit(MOST_SNAPSHOTS)
            .map(Descriptions::change)
            .toList(),
        metadata.snapshotLog().reversed().stream()
            .limit(MOST_SNAPSHOTS)
            .map(entry -> new Step(Long.toString(entry.snapshotId()), entry.timestampMillis()))
            .toList());
  }

  static OfView of(TableName name, ViewMetadata view) {
    return new OfView(
        name.name(),
        name.namespace(),
        view.uuid(),
        view.formatVersion(),
        view.location(),
        fields("", view.schema().columns()).toList(),
        withoutSecrets(view.properties()),
        view.currentVersionId(),
        view.versions().stream()
            .sorted(Comparator.comparingInt(ViewVersion::versionId).reversed())
            .limit(MOST_VERSIONS)
            .map(Descriptions::version)
            .toList());
  }

  /// Each field, followed by its members.
  private static Stream<Field> fields(String prefix, List<NestedField> fields) {
    return fields.stream()
        .flatMap(
            field -> {
              Type type = field.type();
              String name = prefix + field.name();
              String typeName =
                  type.isNestedType()
                      ? type.typeId().name().toLowerCase(Locale.ROOT)
                      : type.toString();
              return Stream.concat(
                  Stream.of(
                      new Field(field.fieldId(), name, typeName, field.isRequired(), field.doc())),
                  type.isNestedType()
                      ? fields(name + ".", type.asNestedType().fields())
                      : Stream.empty());
            });
  }

  private static Map<String, String> withoutSecrets(Map<String, String> properties) {
    Map<String, String> shown = new TreeMap<>(properties);
    shown
        .keySet()
        .removeIf(
            key -> SECRET.matcher(key.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "")).find());
    return shown;
  }

  private static Ref ref(String name, SnapshotRef ref) {
    return new Ref(
        name,
        Long.toString(ref.snapshotId()),
        ref.isBranch() ? "branch" : "tag",
        ref.minSnapshotsToKeep(),
        ref.maxSnapshotAgeMs(),
        ref.maxRefAgeMs());
  }

  private static Change change(Snapshot snapshot) {
    Map<String, String> summary =
        new TreeMap<>(Objects.requireNonNullElse(snapshot.summary(), Map.of()));
    summary.keySet().removeIf(key -> !SUMMARY_KEY.matcher(key).matches());
    if (snapshot.operation() != null) {
      summary.put("operation", snapshot.operation());
    }
    return new Change(
        Long.toString(snapshot.snapshotId()),
        snapshot.parentId() == null ? null : snapshot.parentId().toString(),
        snapshot.timestampMillis(),
        snapshot.schemaId(),
        summary);
  }

  private static Version version(ViewVersion version) {
    return new Version(
        version.versionId(),
        version.timestampMillis(),
        version.schemaId(),
        List.of(version.defaultNamespace().levels()),
        version.defaultCatalog(),
        version.representations().stream()
            .filter(SQLViewRepresentation.class::isInstance)
            .map(SQLViewRepresentation.class::cast)
            .map(sql -> new Definition(sql.dialect(), sql.sql()))
            .toList());
  }
}
