package dev.weir.grids;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.util.stream.Collectors.joining;

import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Narrows a grid by the arguments of a call. One that cannot apply is refused, never ignored.
final class Selector {
  private static final int SHOWN_COORDINATES = 12;

  private final Grid grid;
  private final List<int[]> indices = new ArrayList<>();
  private Optional<Footprint> footprint = Optional.empty();

  private Selector(Grid grid) {
    this.grid = grid;
    grid.axes().forEach(axis -> indices.add(IntStream.range(0, axis.size()).toArray()));
  }

  static Selection all(Grid grid) {
    return new Selection(grid, new Selector(grid).indices, Optional.empty());
  }

  static Selection select(Grid grid, GridRequest request) throws InterruptedException {
    Selector selector = new Selector(grid);
    // A mosaic has used the window to choose its items.
    if (!request.mosaic()) {
      request.time().ifPresent(selector::during);
    }
    request.select().forEach(selector::at);
    request.pins().forEach(selector::pin);
    if (request.bbox().isPresent()) {
      selector.within(request.bbox().get());
    }
    return new Selection(grid, selector.indices, selector.footprint);
  }

  private void during(TimeWindow window) {
    int dimension =
        grid.timeDimension()
            .orElseThrow(
                () ->
                    Refusal.of(
                            INVALID_ARGUMENT,
                            "'%s' has no time axis among its dimensions (%s).",
                            grid.name(),
                            grid.dimensionNames())
                        .next("Leave time out."));
    Axis axis = grid.axes().get(dimension);
    DoublePredicate isWithin = window.on(axis.clock());
    keep(dimension, index -> isWithin.test(axis.centre(index)));
  }

  private void at(String name, String coordinate) {
    int dimension = dimension(name);
    Axis axis = grid.axes().get(dimension);
    IntPredicate isMeant = matcher(axis, coordinate);
    if (IntStream.range(0, axis.size()).noneMatch(isMeant)) {
      String shown =
          IntStream.range(0, Math.min(axis.size(), SHOWN_COORDINATES))
              .mapToObj(axis::label)
              .collect(joining(", "));
      throw Refusal.of(
              INVALID_ARGUMENT,
              "The dimension '%s' has no coordinate '%s'.",
              axis.name(),
              coordinate)
          .next(
              "It has %s%s.",
              shown,
              axis.size() > SHOWN_COORDINATES
                  ? " and more, up to " + axis.label(axis.size() - 1)
                  : "");
    }
    keep(dimension, isMeant);
  }

  private static IntPredicate matcher(Axis axis, String coordinate) {
    if (axis.coordinates() instanceof Coordinates.Labels) {
      return index -> axis.label(index).equals(coordinate);
    }
    if (axis.isDated()) {
      DoublePredicate isThen =
          new TimeWindow(Optional.of(coordinate), Optional.of(coordinate)).on(axis.clock());
      return index -> isThen.test(axis.centre(index));
    }
    double wanted = Unpacking.number(coordinate).orElse(Double.NaN).doubleValue();
    boolean isLongitude = axis.isDegrees() && axis.role() == Axis.Role.X;
    return index -> {
      double distance = axis.centre(index) - wanted;
      return Math.abs(isLongitude ? Math.IEEEremainder(distance, 360) : distance)
          <= axis.tolerance(index);
    };
  }

  private void pin(String name, int pinned) {
    int dimension = dimension(name);
    int size = grid.axes().get(dimension).size();
    if (pinned >= size) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "The dimension '%s' has indices from 0 to %d, so %d cannot be pinned.",
          name,
          size - 1,
          pinned);
    }
    keep(dimension, index -> index == pinned);
  }

  private void within(Bbox given) throws InterruptedException {
    Plane plane = grid.plane();
    Bbox box = plane.crs().isPresent() ? given.onGlobe() : given;
    Axis x = plane.x();
    Axis y = plane.y();
    if (plane.crs().isPresent() && (box.latMin() > 90 || box.latMax() < -90)) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "bbox is in degrees, whatever the grid's CRS, and no latitude lies from %s to %s.",
          given.latMin(),
          given.latMax());
    }
    if (!plane.toDegrees().isIdentity()) {
      Footprint found =
          Footprint.of(
              plane, box, indices.get(plane.xDimension()), indices.get(plane.yDimension()));
      footprint = Optional.of(found);
      keep(plane.xDimension(), found.columns()::get);
      keep(plane.yDimension(), found::hasRow);
      return;
    }
    if (!plane.isGeographic() && box.lonMin() > box.lonMax()) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "'%s' has no CRS, so bbox is in its own units, and lon_min may not exceed lon_max.",
          grid.name());
    }
    keep(
        plane.xDimension(),
        index ->
            plane.isGeographic()
                ? box.hasLongitude(x.centre(index), x.tolerance(index))
                : box.lonMin() - x.tolerance(index) <= x.centre(index)
                    && x.centre(index) <= box.lonMax() + x.tolerance(index));
    keep(plane.yDimension(), index -> box.hasLatitude(y.centre(index), y.tolerance(index)));
  }

  private int dimension(String name) {
    List<String> names = grid.axes().stream().map(Axis::name).toList();
    return IntStream.concat(
            IntStream.of(names.indexOf(name)).filter(each -> each >= 0),
            IntStream.range(0, names.size()).filter(each -> names.get(each).equalsIgnoreCase(name)))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.of(
                    INVALID_ARGUMENT,
                    "'%s' has no dimension '%s'. It has: %s.",
                    grid.name(),
                    name,
                    grid.dimensionNames()));
  }

  private void keep(int dimension, IntPredicate isWanted) {
    indices.set(dimension, Arrays.stream(indices.get(dimension)).filter(isWanted).toArray());
  }
}
