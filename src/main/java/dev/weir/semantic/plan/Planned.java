package dev.weir.semantic.plan;

import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import java.util.List;
import java.util.Optional;

/// A plan, with what an answer must say about its columns.
public record Planned(Plan plan, List<Grouping> dimensions, List<Measuring> metrics) {
  /// `type` is as Iceberg spells it.
  public record Grouping(
      String name,
      Model.Dimension dimension,
      Optional<Grain> grain,
      List<String> path,
      String type) {}

  public record Measuring(Ossie.Metric metric, List<Dataset> homes, boolean isAdditive) {}
}
