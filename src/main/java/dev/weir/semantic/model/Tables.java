package dev.weir.semantic.model;

import com.google.common.collect.Maps;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Name;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Field;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/// A model's tables as one call sees them. Each is read once, so that a whole answer rests on one
/// state of it.
public final class Tables {
  private final Model model;
  private final Function<TableName, Optional<LakeTable>> database;
  private final Namespace namespace;
  private final Optional<Instant> asOf;
  private final Map<TableName, Optional<LakeTable>> read = new HashMap<>();

  public Tables(Model model, Database database, Namespace namespace) {
    this(model, database::table, namespace, Optional.empty());
  }

  /// For a caller who may have the model's answers, but not its tables.
  public static Tables governed(Model model, Database database, Namespace namespace) {
    return new Tables(model, database::tableForGovernedUse, namespace, Optional.empty());
  }

  private Tables(
      Model model,
      Function<TableName, Optional<LakeTable>> database,
      Namespace namespace,
      Optional<Instant> asOf) {
    this.asOf = asOf;
    this.model = model;
    this.database = database;
    this.namespace = namespace;
  }

  /// The tables as they stood at an instant.
  public Tables asOf(Instant instant) {
    return new Tables(model, database, namespace, Optional.of(instant));
  }

  /// The same tables, none of them read yet.
  public Tables afresh() {
    return new Tables(model, database, namespace, asOf);
  }

  /// The states of those that have been looked for.
  public Map<TableName, Optional<String>> versions() {
    return Map.copyOf(Maps.transformValues(read, table -> table.map(LakeTable::version)));
  }

  public boolean areAt(Map<TableName, Optional<String>> versions) {
    return versions.entrySet().stream()
        .allMatch(table -> find(table.getKey()).map(LakeTable::version).equals(table.getValue()));
  }

  public Model model() {
    return model;
  }

  public Optional<LakeTable> find(Dataset dataset) {
    return find(dataset.table(namespace));
  }

  private Optional<LakeTable> find(TableName wanted) {
    return read.computeIfAbsent(
        wanted, name -> database.apply(name).map(table -> asOf.map(table::asOf).orElse(table)));
  }

  public LakeTable table(Dataset dataset) {
    requireReadable(List.of(dataset));
    return find(dataset).orElseThrow();
  }

  public void requireReadable(Collection<Dataset> datasets) {
    List<String> missing =
        datasets.stream()
            .filter(dataset -> find(dataset).isEmpty())
            .map(dataset -> dataset.table(namespace))
            .map(table -> table.namespace().dotted() + "." + table.name())
            .distinct()
            .toList();
    if (!missing.isEmpty()) {
      throw Refusal.of(
              SemanticCode.TABLE_NOT_READABLE,
              "These tables are needed, and are missing or not yours to read: %s.",
              String.join(", ", missing))
          .next("Ask the model's owner, or ask without the datasets that read them.");
    }
  }

  /// A field's formula, over the table that a plan calls `source`.
  public Expression field(Dataset dataset, Field field, String source) {
    String owner = "Field '" + dataset.name() + "." + field.name() + "'";
    return model
        .formula(dataset, field)
        .replace(Expression.Window.class, window -> new Expression.Windowed(source, window))
        .replace(
            Name.class,
            name -> {
              List<String> parts = name.parts();
              boolean isQualified =
                  parts.size() > 1
                      && parts.getFirst().equalsIgnoreCase(dataset.name())
                      && !hasMember(dataset, parts);
              return column(
                  dataset, isQualified ? parts.subList(1, parts.size()) : parts, source, owner);
            });
  }

  /// What a metric, key or relationship means by a name: the field, and only failing that the
  /// column.
  public Expression fieldOrColumn(
      Dataset dataset, List<String> parts, String source, String owner) {
    Optional<Field> field =
        parts.size() == 1
            ? Lookup.find(parts.getFirst(), dataset.fields(), Field::name)
            : Optional.empty();
    return field.isPresent()
        ? field(dataset, field.get(), source)
        : column(dataset, parts, source, owner);
  }

  /// The column that a field merely names, if it does.
  public Optional<NestedField> bareColumn(Dataset dataset, Field field) {
    return field(dataset, field, "") instanceof Stored stored
        ? resolve(table(dataset), stored)
        : Optional.empty();
  }

  public static Optional<NestedField> resolve(LakeTable table, Stored stored) {
    List<NestedField> path =
        walk(table, Stream.concat(Stream.of(stored.column()), stored.members().stream()).toList());
    return path.isEmpty() ? Optional.empty() : Optional.of(path.getLast());
  }

  private boolean hasMember(Dataset dataset, List<String> parts) {
    return !walk(table(dataset), parts).isEmpty();
  }

  private Stored column(Dataset dataset, List<String> parts, String source, String owner) {
    LakeTable table = table(dataset);
    List<String> path = walk(table, parts).stream().map(NestedField::name).toList();
    if (path.isEmpty()) {
      String name = String.join(".", parts);
      throw Refusal.of(
              SemanticCode.INVALID_MODEL,
              "%s reads '%s', which is not a column of the table %s.",
              owner,
              name,
              dataset.source())
          .suggesting(
              Spelling.closest(
                  name, table.schema().columns().stream().map(NestedField::name).toList()));
    }
    return new Stored(source, path.getFirst(), path.subList(1, path.size()));
  }

  /// A column and the members below it, or nothing if any part is not there.
  private static List<NestedField> walk(LakeTable table, List<String> parts) {
    List<NestedField> path = new ArrayList<>();
    Type type = table.schema().asStruct();
    for (String part : parts) {
      Optional<NestedField> next =
          type.isStructType()
              ? Lookup.find(part, type.asStructType().fields(), NestedField::name)
              : Optional.empty();
      if (next.isEmpty()) {
        return List.of();
      }
      path.add(next.get());
      type = next.get().type();
    }
    return path;
  }
}
