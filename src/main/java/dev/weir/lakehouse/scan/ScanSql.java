package dev.weir.lakehouse.scan;

import dev.weir.engine.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/// Writes the SELECT for some columns of some files. Files that are read alike share one
/// `read_parquet`, so a table that never changed shape is a single plain scan.
final class ScanSql {
  /// What the files of one branch of the union have in common.
  private record Branch(StoredField layout, Sql columns, Deletes.Scope deletes) {}

  private final TableState table;
  private final List<NestedField> fields;
  private final Function<ContentFile<?>, StoredField> footers;
  private final Map<StoredField, StoredField> identified = new HashMap<>();

  ScanSql(TableState table, Set<String> columns, Function<ContentFile<?>, StoredField> footers) {
    this.table = table;
    this.footers = footers;
    fields =
        table.schema().columns().stream().filter(field -> columns.contains(field.name())).toList();
    if (fields.size() != columns.size()) {
      throw new IllegalArgumentException(table.name() + " lacks one of " + columns);
    }
    Set<String> seen = new HashSet<>();
    for (NestedField field : fields) {
      if (!seen.add(field.name().toLowerCase(Locale.ROOT))) {
        throw table
            .unreadable(
                "its column '%s' differs from another only in letter case".formatted(field.name()))
            .next("Rename one of them.");
      }
    }
  }

  Sql over(List<FileScanTask> tasks) {
    return over(tasks, (_, _) -> Sql.EMPTY);
  }

  /// `more` gives further columns for the files of one branch, each after a comma.
  Sql over(List<FileScanTask> tasks, BiFunction<Projection, List<FileScanTask>, Sql> more) {
    if (tasks.isEmpty()) {
      return Sql.of(
          "SELECT %s WHERE false", columns(field -> DuckTypes.constant(field.type(), null)));
    }
    Deletes deletes = new Deletes(table, this::layout);
    Map<Branch, List<FileScanTask>> branches = new LinkedHashMap<>();
    for (FileScanTask task : tasks) {
      Projection projection = new Projection(table, layout(task.file()), identityValues(task));
      Branch branch =
          new Branch(
              projection.layout(), columns(projection::column), Deletes.scope(task, projection));
      branches.computeIfAbsent(branch, _ -> new ArrayList<>()).add(task);
    }
    List<Sql> selects = new ArrayList<>();
    branches.forEach(
        (branch, files) ->
            selects.add(
                Sql.of(
                    "SELECT %s%s FROM %s%s",
                    branch.columns(),
                    more.apply(new Projection(table, branch.layout(), Map.of()), files),
                    Projection.from(
                        table,
                        branch.layout(),
                        files.stream()
                            .map(task -> table.files().path(task.file().location()))
                            .toList()),
                    deletes.clauses(branch.deletes(), files))));
    return union(selects);
  }

  /// Balanced, as DuckDB limits how deep a statement may be.
  static Sql union(List<Sql> selects) {
    int half = selects.size() / 2;
    return half == 0
        ? selects.getFirst()
        : Sql.of(
            "(%s) UNION ALL (%s)",
            union(selects.subList(0, half)), union(selects.subList(half, selects.size())));
  }

  private Sql columns(Function<NestedField, Sql> value) {
    return fields.isEmpty()
        ? Sql.of("true AS present")
        : Sql.list(fields, field -> Sql.of("%s AS %s", value.apply(field), Sql.name(field.name())));
  }

  private StoredField layout(ContentFile<?> file) {
    return identified.computeIfAbsent(
        footers.apply(file), stored -> stored.hasIds() ? stored : mapped(stored));
  }

  private StoredField mapped(StoredField stored) {
    String mapping = table.metadata().properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (mapping == null) {
      throw table
          .unreadable("a file has no field ids, and the table has no name mapping")
          .next("Set the table property %s.", TableProperties.DEFAULT_NAME_MAPPING);
    }
    return stored.mapped(NameMappingParser.fromJson(mapping).asMappedFields());
  }

  private static Map<Integer, ?> identityValues(FileScanTask task) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    List<PartitionField> partition = task.spec().fields();
    for (int index = 0; index < partition.size(); index++) {
      if (partition.get(index).transform().isIdentity()) {
        values.put(
            partition.get(index).sourceId(), task.file().partition().get(index, Object.class));
      }
    }
    return values;
  }
}
