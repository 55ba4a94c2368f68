package dev.weir.semantic.plan;

import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// A plan, with what an answer must say about it.
public record Planned(
    Plan plan,
    List<Grouping> dimensions,
    List<Measuring> metrics,
    List<Sought> sought,
    List<String> warnings) {
  /// `type` is as Iceberg spells it.
  public record Grouping(
      String name,
      Model.Dimension dimension,
      Optional<Grain> grain,
      List<String> path,
      String type) {}

  /// A metric, or a calculation on one.
  public record Measuring(
      Ossie.Metric metric,
      Optional<Question.Calculation> calculation,
      List<Dataset> homes,
      boolean isAdditive) {
    public String name() {
      return metric.name() + calculation.map(each -> ":" + each.kind().label()).orElse("");
    }
  }

  /// The texts that a filter matches exactly, and the plan that lists the dimension's values.
  public record Sought(String dimension, Plan values, List<String> texts) {
    static Sought by(Question.Filter filter, Model.Dimension dimension, Context context)
        throws IOException, InterruptedException {
      return new Sought(
          dimension.name(),
          ValuesPlanner.plan(context, dimension, Optional.empty()),
          filter.op().values(filter).stream().map(JsonNode::asString).toList());
    }
  }
}
