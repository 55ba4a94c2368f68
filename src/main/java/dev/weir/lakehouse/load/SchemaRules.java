package dev.weir.lakehouse.load;

import dev.weir.engine.Sql;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/// What a table's schema asks of a data file, and DuckDB's writer knows nothing of.
public final class SchemaRules {
  private SchemaRules() {}

  /// Whether DuckDB writes it as the Parquet type that Iceberg's spec names.
  public static boolean isWritable(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, STRING, UUID, BINARY -> true;
      case DATE, TIME, TIMESTAMP, TIMESTAMP_NANO, STRUCT, LIST, MAP -> true;
      case FIXED, VARIANT, GEOMETRY, GEOGRAPHY, UNKNOWN -> false;
    };
  }

  static void requireWritable(Schema schema) {
    for (NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      if (!isWritable(field.type())) {
        throw Refusal.of(
                CommonCode.UNSUPPORTED,
                "Weir does not write the type %s, of '%s'.",
                field.type(),
                field.name())
            .next("Append with the engine that made the table.");
      }
    }
  }

  /// Refuses a NULL in a required part of a nested column. Other engines could not read it.
  static void requireParts(Workbench bench, Schema schema, Sql select)
      throws IOException, InterruptedException {
    for (NestedField column : schema.columns()) {
      Optional<Sql> lacking = lacksPart(Sql.name(column.name()), column.type(), 0);
      if (lacking.isPresent()
          && !bench
              .query(
                  Sql.of("SELECT 1 FROM (%s) WHERE %s LIMIT 1", select, lacking.get()), _ -> true)
              .isEmpty()) {
        throw Refusal.of(
                CommonCode.INVALID_ARGUMENT,
                "The table requires a value in a part of '%s', and some rows have none.",
                column.name())
            .next("Nothing was loaded. Fill them in.");
      }
    }
  }

  /// Empty if the type has no required part.
  private static Optional<Sql> lacksPart(Sql value, Type type, int depth) {
    if (!type.isNestedType()) {
      return Optional.empty();
    }
    List<NestedField> parts = type.asNestedType().fields();
    if (type.isStructType()) {
      List<Sql> tests = new ArrayList<>();
      for (NestedField member : parts) {
        Sql part = Sql.of("struct_extract(%s, %s)", value, Sql.literal(member.name()));
        lacks(part, member, depth).ifPresent(tests::add);
      }
      return Optional.of(tests)
          .filter(_ -> !tests.isEmpty())
          .map(_ -> Sql.of("(%s IS NOT NULL AND (%s))", value, Sql.join(" OR ", tests)));
    }
    // Lambdas nest, and each needs a name of its own. DuckDB itself has no NULL keys.
    Sql item = Sql.of("item" + depth);
    Sql items = type.isMapType() ? Sql.of("map_values(%s)", value) : value;
    return lacks(item, parts.getLast(), depth + 1)
        .map(test -> Sql.of("(len(list_filter(%s, lambda %s: %s)) > 0)", items, item, test));
  }

  private static Optional<Sql> lacks(Sql value, NestedField field, int depth) {
    Optional<Sql> within = lacksPart(value, field.type(), depth);
    return field.isRequired()
        ? Optional.of(Sql.of("(%s IS NULL OR %s)", value, within.orElse(Sql.of("false"))))
        : within;
  }
}
