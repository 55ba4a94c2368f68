package dev.weir.lakehouse.scan;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.scan.StoredField.Kind;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/// Reads a table's fields from the files of one layout, by the spec's "Column Projection": by field
/// id, else from an identity partition, else the field's initial default, else null.
///
/// Stored columns are taken by position, as `c0`, `c1` and so on, so that their old names cannot
/// collide with anything. A column that needs no change stays a bare reference once DuckDB has
/// bound it, so filters still reach the Parquet reader.
record Projection(TableState table, StoredField layout, Map<Integer, ?> partition) {
  /// `FROM` for files of this layout, under the alias `stored`.
  static Sql from(TableState table, StoredField layout, List<Path> files) {
    return Sql.of(
        "read_parquet(%s, hive_partitioning = false) AS stored(%s)",
        table.paths(files),
        Sql.list(
            IntStream.range(0, layout.children().size()).boxed().toList(),
            index -> Sql.of("c" + index)));
  }

  Sql column(NestedField field) {
    return member(layout, field, index -> Sql.of("stored.c" + index), 0);
  }

  /// A field at any depth of structs, even one that has since been dropped.
  Sql field(int id) {
    Schema newest =
        table.metadata().schemas().stream()
            .filter(schema -> schema.findField(id) != null)
            .max(Comparator.comparingInt(Schema::schemaId))
            .orElseThrow(() -> table.unreadable("its deletes compare a column that no schema has"));
    NestedField field = TypeUtil.select(newest, Set.of(id)).columns().getFirst();
    Sql value = column(field);
    while (field.fieldId() != id) {
      value = Sql.of("struct_extract_at(%s, 1)", value);
      field = field.type().asStructType().fields().getFirst();
    }
    return value;
  }

  private Sql member(StoredField parent, NestedField field, IntFunction<Sql> child, int depth) {
    int index = parent.indexOf(field.fieldId());
    if (index >= 0) {
      return read(child.apply(index), parent.children().get(index), field, depth);
    }
    if (partition.containsKey(field.fieldId())) {
      return DuckTypes.constant(field.type(), partition.get(field.fieldId()));
    }
    if (parent.children().stream()
        .anyMatch(
            stored -> stored.id().isEmpty() && stored.name().equalsIgnoreCase(field.name()))) {
      throw table
          .unreadable(
              "a file stores '%s' without a field id, and no name mapping gives it one"
                  .formatted(field.name()))
          .next("Set the table property %s.", TableProperties.DEFAULT_NAME_MAPPING);
    }
    if (field.isRequired() && field.initialDefault() == null) {
      throw table.unreadable("a file lacks the required field '%s'".formatted(field.name()));
    }
    return DuckTypes.constant(field.type(), field.initialDefault());
  }

  private Sql read(Sql value, StoredField stored, NestedField field, int depth) {
    Type type = field.type();
    if (!holds(stored.kind(), type)) {
      throw table.unreadable(
          "a file stores '%s' as %s, which is no %s".formatted(field.name(), stored.kind(), type));
    }
    // Lambdas nest, and each needs a name of its own.
    Sql item = Sql.of("item" + depth);
    return switch (type.typeId()) {
      case STRUCT -> struct(value, stored, type.asStructType(), depth);
      case LIST ->
          Sql.of(
              "list_transform(%s, lambda %s: %s)",
              value,
              item,
              read(
                  item,
                  stored.children().getFirst(),
                  type.asListType().fields().getFirst(),
                  depth + 1));
      case MAP -> {
        List<NestedField> pair = type.asMapType().fields();
        yield Sql.of(
            "map_from_entries(list_transform(map_entries(%s), lambda %s: row(%s, %s)))",
            value,
            item,
            read(position(item, 0), stored.children().getFirst(), pair.getFirst(), depth + 1),
            read(position(item, 1), stored.children().getLast(), pair.getLast(), depth + 1));
      }
      case UNKNOWN -> DuckTypes.constant(type, null);
      case STRING ->
          DuckTypes.cast(stored.kind() == Kind.BYTES ? Sql.of("decode(%s)", value) : value, type);
      case BINARY -> stored.kind() == Kind.TEXT ? Sql.of("encode(%s)", value) : value;
      default -> DuckTypes.cast(value, type);
    };
  }

  private Sql struct(Sql value, StoredField stored, StructType type, int depth) {
    if (type.fields().isEmpty()
        || type.fields().stream()
                .map(field -> field.name().toLowerCase(Locale.ROOT))
                .distinct()
                .count()
            < type.fields().size()) {
      throw table.unreadable(
          "the struct '%s' is empty, or has members that differ only in letter case"
              .formatted(stored.name()));
    }
    return Sql.of(
        "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END",
        value,
        Sql.list(
            type.fields(),
            field ->
                Sql.of(
                    "%s := %s",
                    Sql.name(field.name()),
                    member(stored, field, index -> position(value, index), depth))));
  }

  private static Sql position(Sql struct, int index) {
    return Sql.of("struct_extract_at(%s, %s)", struct, Sql.number(index + 1L));
  }

  /// Whether a cast keeps the values. DuckDB would also round a double into an int.
  private static boolean holds(Kind stored, Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> stored == Kind.BOOLEAN;
      case INTEGER, LONG -> stored == Kind.INT32 || stored == Kind.INT64;
      case FLOAT -> stored == Kind.FLOAT;
      case DOUBLE -> stored == Kind.FLOAT || stored == Kind.DOUBLE;
      case DECIMAL -> stored == Kind.DECIMAL;
      case DATE -> stored == Kind.DATE;
      case TIME -> stored == Kind.TIME;
      case TIMESTAMP, TIMESTAMP_NANO ->
          stored == Kind.TIMESTAMP || stored == Kind.INT96 || stored == Kind.DATE;
      case STRING, BINARY -> stored == Kind.TEXT || stored == Kind.BYTES;
      case UUID, FIXED -> stored == Kind.UUID || stored == Kind.BYTES;
      case GEOMETRY, GEOGRAPHY -> stored == Kind.GEOMETRY || stored == Kind.BYTES;
      case VARIANT -> stored == Kind.VARIANT;
      case STRUCT -> stored == Kind.STRUCT;
      case LIST -> stored == Kind.LIST;
      case MAP -> stored == Kind.MAP;
      case UNKNOWN -> true;
    };
  }
}
