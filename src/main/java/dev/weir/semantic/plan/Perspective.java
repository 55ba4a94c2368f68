package dev.weir.semantic.plan;

/// How a block sees the time of its rows. `period` is the position of the dimension with the grain.
sealed interface Perspective {
  record Present() implements Perspective {}

  /// Each row's time is moved later, before any filter sees it.
  record Shifted(int period, Grain unit, int count) implements Perspective {}

  /// Each row counts in all later periods too.
  record Running(int period) implements Perspective {}

  /// Each row counts in that many periods, also if it lies before the filters' start.
  record Rolling(int period, int periods) implements Perspective {}
}
