package dev.weir.grids.zonal;

import dev.weir.grids.vector.Features;
import dev.weir.grids.vector.GeometryTables;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The answer's rows: a feature's attributes, the `by` coordinates, the metrics, and then perhaps
/// the geometry and the time as text. A cell is made when it is asked for.
final class ZonalTable implements Table {
  @FunctionalInterface
  private interface Source {
    Value cell(int feature, int step);
  }

  private final List<Column> columns = new ArrayList<>();
  private final List<Source> sources = new ArrayList<>();
  private final int steps;
  private final long rowCount;
  private final Optional<Column> geometry;
  private long bytes;

  /// The column of a metric, and its values with NaN for NULL.
  static final class Measure {
    private final Column column;
    private final double[] values;

    Measure(Column column, double[] values) {
      this.column = column;
      this.values = values;
    }
  }

  ZonalTable(Features features, Layers layers, List<Measure> measures, boolean keepsGeometry) {
    Table attributes = features.attributes();
    steps = layers.stepCount();
    rowCount = attributes.rowCount() * steps;
    bytes = attributes.bytes();
    layers.coordinates().forEach(this::add);
    measures.forEach(this::add);
    geometry = keepsGeometry ? Optional.of(GeometryTables.column(features)) : Optional.empty();
    geometry.ifPresent(
        column ->
            add(column, (feature, _) -> features.geometryCell(feature), features.geometryBytes()));
    layers.isoTime().ifPresent(this::add);
    // The attributes come last to their names, so that `metric` and `time` always mean the same.
    columns.addAll(0, features.columnsBeside(columns));
    sources.addAll(
        0,
        IntStream.range(0, attributes.columns().size())
            .<Source>mapToObj(column -> (feature, _) -> attributes.cell(feature, column))
            .toList());
  }

  private ZonalTable(ZonalTable whole, int leftOut) {
    steps = whole.steps;
    geometry = Optional.empty();
    rowCount = whole.rowCount;
    bytes = whole.bytes;
    columns.addAll(whole.columns);
    sources.addAll(whole.sources);
    columns.remove(leftOut);
    sources.remove(leftOut);
  }

  /// What an answer shows: one border as text could fill it.
  Table withoutGeometry() {
    return geometry.map(column -> new ZonalTable(this, columns.indexOf(column))).orElse(this);
  }

  private void add(Layers.StepColumn column) {
    add(column.column(), (_, step) -> column.at(step), Rows.bytes(column.values()));
  }

  private void add(Measure measure) {
    boolean isWhole = measure.column.type().equals("BIGINT");
    add(
        measure.column,
        (feature, step) -> {
          double value = measure.values[feature * steps + step];
          return Double.isNaN(value)
              ? Value.NULL
              : isWhole ? Value.of((long) value) : Value.of(value);
        },
        (long) Double.BYTES * measure.values.length);
  }

  private void add(Column column, Source source, long size) {
    columns.add(column);
    sources.add(source);
    bytes += size;
  }

  @Override
  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public Value cell(long row, int column) {
    return sources.get(column).cell((int) (row / steps), (int) (row % steps));
  }

  @Override
  public long bytes() {
    return bytes;
  }
}
