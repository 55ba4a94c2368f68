package dev.weir.grids.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.grids.Axis;
import dev.weir.grids.Grid;
import dev.weir.grids.Plane;
import dev.weir.grids.Transform;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/// What `describe_dataset` says of one grid.
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record Description(
    String name,
    @JsonProperty("array_shape") String arrayShape,
    @JsonProperty("chunk_shape") String chunkShape,
    @JsonProperty("data_type") String dataType,
    String crs,
    List<Dimension> dimensions,
    Optional<Bounds> extent,
    @JsonProperty("time_range") Optional<Times> timeRange,
    Optional<String> units,
    List<Value> nodata,
    List<String> warnings) {
  private static final int MOST_LISTED = 40;
  private static final int SAMPLES_PER_SIDE = 32;

  /// The coordinates of a short dimension are listed, since `select` needs one of them.
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  record Dimension(
      String name,
      String role,
      int size,
      Optional<Value> first,
      Optional<Value> last,
      List<Value> values) {}

  /// The outer edges, in the form that `bbox` takes.
  record Bounds(
      @JsonProperty("lon_min") double lonMin,
      @JsonProperty("lat_min") double latMin,
      @JsonProperty("lon_max") double lonMax,
      @JsonProperty("lat_max") double latMax) {}

  record Times(Value min, Value max, Optional<String> calendar) {}

  static Description of(String name, Grid grid) {
    List<String> warnings = new ArrayList<>(grid.warnings());
    Optional<Bounds> extent = Optional.empty();
    try {
      extent = bounds(grid.plane());
    } catch (Refusal refusal) {
      warnings.add(refusal.getMessage());
    }
    return new Description(
        name,
        grid.layout().shape().toString(),
        grid.layout().chunkShape().toString(),
        grid.layout().type().label(),
        grid.georeference().label(),
        grid.axes().stream().map(Description::dimension).toList(),
        extent,
        grid.axes().stream()
            .filter(axis -> axis.role() == Axis.Role.TIME && axis.size() > 0)
            .findFirst()
            .map(Description::times),
        grid.units(),
        grid.missing().stream()
            .filter(each -> !Double.isNaN(each.doubleValue()))
            .map(Description::number)
            .distinct()
            .toList(),
        warnings);
  }

  /// A member of a group that cannot be read, which should not hide the others.
  static Description unreadable(String name, Refusal refusal) {
    return new Description(
        name,
        "",
        "",
        "",
        "",
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        List.of(refusal.getMessage()));
  }

  private static Value number(Number number) {
    if (!(number instanceof BigDecimal exact)) {
      return Value.of(number.toString());
    }
    return exact.scale() == 0 ? Value.of(exact.toBigInteger()) : Value.of(exact.doubleValue());
  }

  private static Dimension dimension(Axis axis) {
    boolean isListed = axis.role() == Axis.Role.OTHER && axis.size() <= MOST_LISTED;
    Optional<Axis> ends = Optional.of(axis).filter(_ -> !isListed && axis.size() > 0);
    return new Dimension(
        axis.name(),
        axis.role().name().toLowerCase(Locale.ROOT),
        axis.size(),
        ends.map(_ -> shown(axis, 0)),
        ends.map(_ -> shown(axis, axis.size() - 1)),
        IntStream.range(0, isListed ? axis.size() : 0).mapToObj(axis::value).toList());
  }

  private static Times times(Axis axis) {
    int earliest = 0;
    int latest = 0;
    for (int index = 1; index < axis.size(); index++) {
      earliest = axis.centre(index) < axis.centre(earliest) ? index : earliest;
      latest = axis.centre(index) > axis.centre(latest) ? index : latest;
    }
    return new Times(
        shown(axis, earliest),
        shown(axis, latest),
        axis.clock().map(clock -> clock.calendar().label()));
  }

  private static Value shown(Axis axis, int index) {
    return axis.isDated() ? axis.isoValue(index) : axis.value(index);
  }

  private static Optional<Bounds> bounds(Plane plane) {
    double[] columns = plane.x().edges();
    double[] rows = plane.y().edges();
    Transform toDegrees = plane.toDegrees();
    DoubleSummaryStatistics lons = new DoubleSummaryStatistics();
    DoubleSummaryStatistics lats = new DoubleSummaryStatistics();
    for (int across = 0; across <= SAMPLES_PER_SIDE; across++) {
      for (int down = 0; down <= SAMPLES_PER_SIDE; down++) {
        double[] corner = {
          columns[plane.x().size() * across / SAMPLES_PER_SIDE],
          rows[plane.y().size() * down / SAMPLES_PER_SIDE]
        };
        toDegrees.apply(corner);
        if (!Double.isNaN(corner[0])) {
          lons.accept(corner[0]);
          lats.accept(corner[1]);
        }
      }
    }
    return lons.getCount() == 0
        ? Optional.empty()
        : Optional.of(new Bounds(lons.getMin(), lats.getMin(), lons.getMax(), lats.getMax()));
  }
}
