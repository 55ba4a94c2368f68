package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// All that could be asked about one dataset's rows, as one side: the dimensions that it reaches,
/// the nearest first, and the aggregates of its metrics. What would be refused is left out.
///
/// @param kinds the types of the side's groups
public record Surroundings(Plan.Side side, List<ValueType.Kind> kinds) {
  private static final int MOST_DIMENSIONS = 96;

  public static Surroundings of(Context context, String dataset)
      throws IOException, InterruptedException {
    Model model = context.model();
    Dataset home = model.dataset(dataset);
    SideBuilder side = new SideBuilder(context, home);
    List<ValueType.Kind> kinds = new ArrayList<>();
    for (Route route : routes(model, home)) {
      try {
        Expression value = side.read(route);
        ValueType.Kind kind = side.typeOf(value).kind();
        // A month and 30 days are one group, yet add up differently.
        if (kind != ValueType.Kind.OTHER && kind != ValueType.Kind.INTERVAL && isPlain(value)) {
          side.groupBy(value);
          kinds.add(kind);
        }
      } catch (Refusal _) {
        // Asking for it gives the cause.
      }
    }
    List<Aggregate> measures = new ArrayList<>();
    for (Ossie.Metric metric : model.document().metrics()) {
      try {
        for (Aggregate aggregate : model.formula(metric).find(Aggregate.class)) {
          if (model.home(metric, aggregate).orElse(home).equals(home)) {
            measures.add(side.read(metric, aggregate));
          }
        }
      } catch (Refusal _) {
        // Likewise.
      }
    }
    measures.removeIf(measure -> !isPlain(measure));
    IntStream.range(0, measures.size()).forEach(index -> side.measure(index, measures.get(index)));
    return new Surroundings(side.build(), kinds);
  }

  private static boolean isPlain(Expression expression) {
    return expression.find(Expression.Windowed.class).isEmpty();
  }

  private static List<Route> routes(Model model, Dataset home) {
    List<Route> routes = new ArrayList<>();
    for (Dataset target : model.document().datasets()) {
      for (List<Ossie.Relationship> path :
          model.joins().shortest(home.name(), target.name(), Set.of())) {
        target
            .dimensions()
            .forEach(
                field -> routes.add(Route.along(new Model.Dimension(target, field), home, path)));
      }
    }
    routes.sort(Comparator.comparingInt(route -> route.shown().size()));
    return routes.subList(0, Math.min(routes.size(), MOST_DIMENSIONS));
  }
}
