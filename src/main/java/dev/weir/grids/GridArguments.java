package dev.weir.grids;

import java.util.Map;
import java.util.Optional;

/// The arguments by which a tool's request chooses a grid and its steps.
public interface GridArguments {
  String uri();

  Optional<String> asset();

  Optional<TimeWindow> time();

  boolean mosaic();

  default Map<String, String> select() {
    return Map.of();
  }

  default Optional<Double> nodata() {
    return Optional.empty();
  }

  default Optional<Bbox> bbox() {
    return Optional.empty();
  }

  default GridRequest grid() {
    return GridRequest.of(uri(), asset(), time(), select(), nodata(), mosaic()).within(bbox());
  }
}
