package dev.weir.grids.vector;

import dev.weir.table.Column;
import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// Turns the free-form properties of GeoJSON features into typed columns, in order of first
/// appearance. A column takes the narrowest type that holds all its values unchanged.
final class JsonAttributes {
  private static final String ID = "id";
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

  private enum Kind {
    BOOLEAN,
    SMALL_INTEGER,
    LARGE_INTEGER,
    REAL,
    TEXT,
    NESTED
  }

  private record Field(int index, Set<Kind> kinds) {
    String type() {
      if (kinds.isEmpty()) {
        return "VARCHAR";
      }
      if (EnumSet.of(Kind.SMALL_INTEGER, Kind.LARGE_INTEGER).containsAll(kinds)) {
        return "BIGINT";
      }
      if (EnumSet.of(Kind.SMALL_INTEGER, Kind.REAL).containsAll(kinds)) {
        return "DOUBLE";
      }
      return kinds.equals(Set.of(Kind.BOOLEAN))
          ? "BOOLEAN"
          : kinds.equals(Set.of(Kind.NESTED)) ? "JSON" : "VARCHAR";
    }
  }

  private final Intake intake;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final List<List<Value>> rows = new ArrayList<>();

  JsonAttributes(Intake intake) {
    this.intake = intake;
  }

  /// A feature's own `id` becomes a column, unless a property has that name.
  void add(JsonNode id, JsonNode properties) {
    if (!properties.isObject() && !properties.isEmpty()) {
      throw new Malformed("the 'properties' of feature %d are not an object", intake.count());
    }
    List<Value> row = new ArrayList<>(Collections.nCopies(fields.size(), Value.NULL));
    properties.forEachEntry((name, node) -> put(row, name, node));
    if (!id.isMissingNode() && !properties.has(ID)) {
      put(row, ID, id);
    }
    rows.add(intake.admit(row));
  }

  private void put(List<Value> row, String name, JsonNode node) {
    Field field = fields.get(name);
    if (field == null) {
      intake.expectColumns(fields.size() + 1);
      field = new Field(fields.size(), EnumSet.noneOf(Kind.class));
      fields.put(name, field);
      row.add(Value.NULL);
    }
    if (!node.isNull()) {
      Kind kind = kind(node);
      field.kinds().add(kind);
      row.set(
          field.index(),
          switch (kind) {
            case BOOLEAN -> Value.of(node.booleanValue());
            case SMALL_INTEGER, LARGE_INTEGER -> Value.of(node.longValue());
            case REAL -> Value.of(node.decimalValue().doubleValue());
            case TEXT -> Value.of(node.asString());
            case NESTED -> Value.of(node.toString());
          });
    }
  }

  private static Kind kind(JsonNode node) {
    if (node.isIntegralNumber()) {
      if (!node.canConvertToLong()) {
        return Kind.TEXT;
      }
      return -LARGEST_EXACT_DOUBLE <= node.longValue() && node.longValue() <= LARGEST_EXACT_DOUBLE
          ? Kind.SMALL_INTEGER
          : Kind.LARGE_INTEGER;
    }
    if (node.isContainer()) {
      return Kind.NESTED;
    }
    return node.isNumber() ? Kind.REAL : node.isBoolean() ? Kind.BOOLEAN : Kind.TEXT;
  }

  Features finish(Optional<String> crs) {
    List<Column> columns =
        fields.entrySet().stream()
            .map(entry -> new Column(entry.getKey(), entry.getValue().type()))
            .toList();
    for (List<Value> row : rows) {
      if (row.size() < columns.size()) {
        row.addAll(intake.admit(Collections.nCopies(columns.size() - row.size(), Value.NULL)));
      }
      for (int column = 0; column < columns.size(); column++) {
        row.set(column, widened(row.get(column), columns.get(column).type()));
      }
    }
    return intake.finish(columns, rows, crs);
  }

  private static Value widened(Value value, String type) {
    return switch (value) {
      case Value.Null _, Value.Text _ -> value;
      case Value.Int(long number) when type.equals("DOUBLE") -> Value.of((double) number);
      default -> type.equals("VARCHAR") ? Value.of(value.text()) : value;
    };
  }
}
