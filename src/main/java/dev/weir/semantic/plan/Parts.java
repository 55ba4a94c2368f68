package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import java.io.IOException;
import java.util.List;

/// A model's parts, each bound to its tables by itself, exactly as a question would bind it.
public record Parts(Context context) {
  /// A relationship's join, and the table that it starts from.
  public record Step(Plan.Source from, Plan.Join join) {}

  public Plan.Source source(Dataset dataset) {
    return new Plan.Source(dataset.name(), context.tables().table(dataset));
  }

  /// A field, or failing that a column, over [#source].
  public Expression named(Dataset dataset, String name) {
    return context.withoutClock(
        context
            .tables()
            .fieldOrColumn(
                dataset, List.of(name), dataset.name(), "Dataset '" + dataset.name() + "'"));
  }

  public Step step(Ossie.Relationship relationship) throws IOException, InterruptedException {
    SideBuilder side = new SideBuilder(context, context.model().dataset(relationship.from()));
    Plan.Source _ = side.source(List.of(relationship));
    Plan.Side built = side.build();
    return new Step(built.home(), built.joins().getFirst());
  }
}
