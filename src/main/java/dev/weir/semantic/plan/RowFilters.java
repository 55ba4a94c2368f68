package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The filters of a share, which every row must pass before a question sees it. Nothing in a
/// question moves them: no calculation, and no time zone.
public record RowFilters(List<Rule> rules) {
  public static final RowFilters NONE = new RowFilters(List.of());

  record Rule(Model.Dimension dimension, Question.Filter filter) {}

  /// Refuses a filter that is not on a dimension of the model.
  public static RowFilters of(Model model, List<Question.Filter> filters) {
    List<Rule> rules = new ArrayList<>();
    for (Question.Filter filter : filters) {
      if (filter.field().isEmpty() || filter.metric().isPresent()) {
        throw Refusal.of(
            SemanticCode.INVALID_REQUEST, "A row filter needs a 'field', and takes no 'metric'.");
      }
      rules.add(new Rule(model.dimension(filter.field().get()), filter));
    }
    return new RowFilters(List.copyOf(rules));
  }

  public boolean isEmpty() {
    return rules.isEmpty();
  }

  /// Whether every filter has one path from the dataset.
  public boolean reach(Model model, Dataset home) {
    return rules.stream().allMatch(rule -> route(model, home, rule).isPresent());
  }

  /// Refuses, in words for the share's owner, filters that cannot be put on the dataset's rows.
  public void check(Context context, Dataset home) throws IOException, InterruptedException {
    for (Rule rule : rules) {
      Route _ =
          Route.find(
              context.model(), List.of(home), rule.dimension(), via(context.model(), home, rule));
    }
    SideBuilder _ = new SideBuilder(context.under(this), home);
  }

  /// The texts that the filters match exactly, to be looked for among all rows.
  public List<Planned.Sought> sought(Context unfiltered) throws IOException, InterruptedException {
    List<Planned.Sought> sought = new ArrayList<>();
    for (Rule rule : rules) {
      Dataset own = rule.dimension().dataset();
      SideBuilder side = new SideBuilder(unfiltered, own);
      if (rule.filter().op().matchesExactly()
          && side.typeOf(side.read(Route.along(rule.dimension(), own, List.of()))).kind()
              == Kind.TEXT) {
        sought.add(Planned.Sought.by(rule.filter(), rule.dimension(), unfiltered));
      }
    }
    return sought;
  }

  /// What the side's rows must meet.
  List<Expression> conditions(Context context, Dataset home, SideBuilder side)
      throws IOException, InterruptedException {
    ZoneId zone = context.model().document().extras().zone().orElse(ZoneOffset.UTC);
    List<Expression> conditions = new ArrayList<>();
    for (Rule rule : rules) {
      Route route = route(context.model(), home, rule).orElseThrow(() -> unreachable(home));
      Expression subject = side.read(route, context.inZone(zone));
      conditions.add(
          rule.filter()
              .op()
              .condition(
                  subject,
                  FilterValues.of(
                      rule.filter(), side.typeOf(subject), zone, rule.dimension().name())));
    }
    return conditions;
  }

  /// It names no filter, as a filter's field and values may be hidden.
  static Refusal unreachable(Dataset home) {
    return Refusal.of(
            CommonCode.FORBIDDEN,
            "Your share has a row filter that cannot reach the rows of %s, so they are not read.",
            home.name())
        .next("Ask without its metrics, or ask the share's owner.");
  }

  private static Optional<Route> route(Model model, Dataset home, Rule rule) {
    List<List<Ossie.Relationship>> paths =
        model
            .joins()
            .shortest(
                home.name(), rule.dimension().dataset().name(), Set.copyOf(via(model, home, rule)));
    return paths.size() == 1
        ? Optional.of(Route.along(rule.dimension(), home, paths.getFirst()))
        : Optional.empty();
  }

  /// One filter serves several facts, so each takes the relationships that it can follow. It must
  /// have one, or it would be filtered in some other role.
  private static List<String> via(Model model, Dataset home, Rule rule) {
    List<String> own =
        rule.filter().via().stream()
            .filter(name -> model.joins().canFollow(home.name(), name))
            .toList();
    return own.isEmpty() ? rule.filter().via() : own;
  }
}
