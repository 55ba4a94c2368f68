package dev.weir.semantic.plan;

import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A question's dimensions and field filters, with their paths found. `homes` are those of all its
/// metrics.
record Scope(SequencedSet<Dataset> homes, List<Grouped> dimensions, List<Filtered> filters) {
  record Grouped(Route route, Optional<Grain> grain) {}

  record Filtered(Route route, Question.Filter filter) {}

  List<Route> routes() {
    return Stream.concat(
            dimensions.stream().map(Grouped::route), filters.stream().map(Filtered::route))
        .toList();
  }

  Scope withoutDimensions() {
    return new Scope(homes, List.of(), filters);
  }

  /// The position of the one dimension with a grain, which `feature` needs.
  int period(String feature) {
    int[] grained =
        IntStream.range(0, dimensions.size())
            .filter(index -> dimensions.get(index).grain().isPresent())
            .toArray();
    if (grained.length != 1) {
      throw Refusal.of(
              SemanticCode.INVALID_REQUEST,
              "%s needs exactly one dimension with a grain, and there are %d.",
              feature,
              grained.length)
          .next("Group by one date or timestamp, with a grain such as month.");
    }
    return grained[0];
  }

  Grain grainAt(int period) {
    return dimensions.get(period).grain().orElseThrow();
  }
}
