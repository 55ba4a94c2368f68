package dev.weir.grids.zonal;

import dev.weir.grids.Cells;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;

/// A later pass, which looks into the brackets of the percentiles that are not yet exact.
final class Narrowing extends Tally {
  /// A percentile, by its position among the metrics, and where it is known to lie.
  record Target(int metric, Bracket bracket) {}

  private final List<Target> targets;
  private final List<Distribution> inside;

  Narrowing(int row, List<Target> targets, Allowance allowance) {
    super(row);
    this.targets = targets;
    inside = targets.stream().map(_ -> new Distribution(allowance)).toList();
  }

  @Override
  void add(Weights weights, Cells cells, int plane) {
    for (int index = 0; index < targets.size(); index++) {
      Bracket bracket = targets.get(index).bracket();
      Distribution distribution = inside.get(index);
      weights.sample(
          cells,
          plane,
          (value, area) -> {
            if (bracket.holds(value)) {
              distribution.add(value, area);
            }
          });
    }
  }

  @Override
  void absorb(Tally other) {
    super.absorb(other);
    for (int index = 0; index < inside.size(); index++) {
      inside.get(index).absorb(((Narrowing) other).inside.get(index));
    }
  }

  @Override
  void report(Figures figures) {
    for (int index = 0; index < targets.size(); index++) {
      Target target = targets.get(index);
      Distribution distribution = inside.get(index);
      if (distribution.isEmpty()) {
        throw Refusal.of(CommonCode.CONFLICT, "The grid changed while it was being read.")
            .next("Ask again.");
      }
      figures.setPercentile(
          row(), target.metric(), distribution.reaching(target.bracket().weight()));
      distribution.release();
    }
  }
}
