package dev.weir.scratch.chart;

import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// A column, as far as a chart cares.
record Field(String name, Scale scale, Optional<String> unit, List<Value> values) {
  private static final Pattern NUMERIC =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\([\\d,]+\\)");
  private static final Pattern TEMPORAL = Pattern.compile("DATE|TIMESTAMP[A-Z_ ]*");
  private static final Pattern CODE_NAME =
      Pattern.compile("(?i:(.*[._ ])?(id|key|code|account))|.*[a-z](Id|ID)");

  /// A browser cannot tell neighbouring whole numbers apart from here on.
  private static final double LEAST_INEXACT = 0x1p53;

  enum Scale {
    NUMBER,
    TIME,
    CATEGORY,
    GEOMETRY
  }

  static List<Field> allOf(Table table, Map<String, String> units) {
    List<Field> fields = new ArrayList<>();
    for (Column column : table.columns()) {
      int index = fields.size();
      fields.add(
          new Field(
              column.name(),
              scaleOf(column.type()),
              Optional.ofNullable(units.get(column.name())),
              LongStream.range(0, table.rowCount())
                  .mapToObj(row -> table.cell(row, index))
                  .toList()));
    }
    return fields;
  }

  private static Scale scaleOf(String type) {
    if (NUMERIC.matcher(type).matches()) {
      return Scale.NUMBER;
    }
    if (TEMPORAL.matcher(type).matches()) {
      return Scale.TIME;
    }
    return type.startsWith("GEOMETRY") && !type.endsWith("]") ? Scale.GEOMETRY : Scale.CATEGORY;
  }

  boolean is(Scale wanted) {
    return scale == wanted;
  }

  boolean isNamed(Set<String> names) {
    return names.contains(name.toLowerCase(Locale.ROOT));
  }

  /// An empty cell does not make the others a measure.
  boolean isWholeWithoutUnit() {
    return unit.isEmpty()
        && values.stream().allMatch(value -> value instanceof Value.Int || value.isNull());
  }

  /// Whether its numbers name things, so that nothing lies between two of them.
  boolean isCode() {
    return CODE_NAME.matcher(name).matches()
        || IntStream.range(0, values.size())
            .anyMatch(row -> Math.abs(number(row)) >= LEAST_INEXACT);
  }

  boolean varies() {
    return values.stream().anyMatch(value -> !value.equals(values.getFirst()));
  }

  long distinctCount() {
    return values.stream().distinct().count();
  }

  /// NaN where the cell is empty, or holds no finite number.
  double number(int row) {
    return switch (values.get(row)) {
      case Value.Int(long whole) -> (double) whole;
      case Value.Decimal(BigDecimal exact) -> exact.doubleValue();
      case Value.Real(double real) when Double.isFinite(real) -> real;
      default -> Double.NaN;
    };
  }

  /// Whether the cell has a place on an axis. An empty category is a category too.
  boolean isPlaced(int row) {
    Value value = values.get(row);
    return switch (scale) {
      case NUMBER -> !Double.isNaN(number(row));
      case TIME ->
          value instanceof Value.Date
              || value instanceof Value.Timestamp
              || value instanceof Value.Moment;
      case CATEGORY -> true;
      case GEOMETRY -> !value.isNull() && !value.text().endsWith("EMPTY");
    };
  }

  String text(int row) {
    return values.get(row).isNull() ? "(none)" : values.get(row).text();
  }

  Field asCategory() {
    return new Field(name, Scale.CATEGORY, unit, values);
  }

  Field in(Optional<String> otherUnit) {
    return new Field(name, scale, otherUnit, values);
  }

  /// A drafted metric has the unit "unknown", which marks it as a measure but tells a reader
  /// nothing.
  Optional<String> shownUnit() {
    return unit.filter(text -> !text.equalsIgnoreCase("unknown"));
  }

  /// The name as people read it: "sold on (month)" for `SALE.sold_on:month`.
  String label() {
    return name.replaceFirst("^[\\p{L}_][\\p{L}\\w]*\\.(?=[\\p{L}_])", "")
        .replaceFirst(":([a-z_]+)$", " ($1)")
        .replaceAll("_+", " ");
  }

  /// The first row whose cells in `fields` repeat an earlier row's, if those have a place.
  static OptionalInt firstRepeat(List<Field> fields) {
    Set<List<Value>> seen = new HashSet<>();
    return IntStream.range(0, fields.getFirst().values.size())
        .filter(row -> fields.stream().allMatch(field -> field.isPlaced(row)))
        .filter(row -> !seen.add(fields.stream().map(field -> field.values.get(row)).toList()))
        .findFirst();
  }
}
