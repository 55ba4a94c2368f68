package dev.weir.semantic.plan;

import static dev.weir.semantic.expression.SemanticCode.AMBIGUOUS_JOIN;
import static dev.weir.semantic.expression.SemanticCode.FAN_OUT;
import static dev.weir.semantic.expression.SemanticCode.NO_PATH;
import static java.util.stream.Collectors.joining;

import dev.weir.semantic.model.JoinGraph;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Relationship;
import dev.weir.tool.Refusal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/// A dimension, with the one join path by which each home of a question reaches it.
record Route(Model.Dimension dimension, SequencedMap<String, List<Relationship>> paths) {
  /// Where there are several homes, each takes those of `via` that it can follow, and must have
  /// one.
  static Route find(
      Model model, Collection<Dataset> homes, Model.Dimension dimension, List<String> via) {
    JoinGraph joins = model.joins();
    boolean isEachFollowed =
        via.stream()
            .allMatch(name -> homes.stream().anyMatch(home -> joins.canFollow(home.name(), name)));
    SequencedMap<String, List<Relationship>> paths = new LinkedHashMap<>();
    for (Dataset home : homes) {
      if (!joins.reaches(home.name(), dimension.dataset().name())) {
        throw fanOut(model, homes, home, dimension);
      }
      List<String> own = via.stream().filter(name -> joins.canFollow(home.name(), name)).toList();
      paths.put(
          home.name(),
          path(
              joins,
              home,
              dimension.dataset(),
              dimension.name(),
              isEachFollowed && !own.isEmpty() ? own : via));
    }
    return new Route(dimension, paths);
  }

  static Route along(Model.Dimension dimension, Dataset home, List<Relationship> path) {
    return new Route(dimension, new LinkedHashMap<>(Map.of(home.name(), path)));
  }

  private static List<Relationship> path(
      JoinGraph joins, Dataset home, Dataset target, String field, List<String> via) {
    List<List<Relationship>> paths = joins.shortest(home.name(), target.name(), Set.copyOf(via));
    if (paths.isEmpty()) {
      throw Refusal.of(
              NO_PATH,
              "No path from %s to %s holds all of via %s.",
              home.name(),
              target.name(),
              via)
          .next("Its paths are: %s.", listed(joins.choices(home.name(), target.name())));
    }
    if (paths.size() > 1) {
      throw Refusal.of(
              AMBIGUOUS_JOIN,
              "%s can be reached from %s in several ways: %s.",
              field,
              home.name(),
              listed(paths))
          .next("Say which with via, naming a relationship that only that path has.");
    }
    return paths.getFirst();
  }

  /// The path from the first home, by which the answer names and explains the column.
  List<String> shown() {
    return JoinGraph.names(paths.firstEntry().getValue());
  }

  /// `DATASET.field`, or with the path's mark if the question reaches that dataset in other ways
  /// too.
  String name(List<Route> all) {
    List<List<String>> others =
        all.stream()
            .filter(other -> other.dimension.dataset().equals(dimension.dataset()))
            .map(Route::shown)
            .filter(path -> !path.equals(shown()))
            .toList();
    if (others.isEmpty() || shown().isEmpty()) {
      return dimension.name();
    }
    String mark =
        shown().reversed().stream()
            .filter(step -> others.stream().noneMatch(other -> other.contains(step)))
            .findFirst()
            .orElse(String.join("__", shown()));
    return dimension.dataset().name() + "__" + mark + "." + dimension.field().name();
  }

  private static Refusal fanOut(
      Model model, Collection<Dataset> homes, Dataset home, Model.Dimension dimension) {
    String usable =
        model.document().datasets().stream()
            .map(Dataset::name)
            .filter(
                name -> homes.stream().allMatch(each -> model.joins().reaches(each.name(), name)))
            .collect(joining(", "));
    return Refusal.of(
            FAN_OUT,
            "%s cannot split or filter the metrics of %s: no many-to-one path of up to four"
                + " relationships leads from %s to %s, so rows would count twice or not at all.",
            dimension.name(),
            home.name(),
            home.name(),
            dimension.dataset().name())
        .next(
            "%s ask only for metrics of %s.",
            usable.isEmpty() ? "Instead," : "Use a dimension of " + usable + ", or",
            dimension.dataset().name());
  }

  private static String listed(List<List<Relationship>> paths) {
    return paths.stream().map(path -> JoinGraph.names(path).toString()).collect(joining(", "));
  }
}
