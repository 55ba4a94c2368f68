package dev.weir.semantic.plan;

import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Range;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// What an agent asks of a model.
public record Question(
    List<String> metrics,
    List<GroupBy> dimensions,
    List<Filter> filters,
    List<OrderBy> order,
    List<Calculation> calculations,
    boolean fillsGaps) {
  static final String VIA_DOC = "Relationships to join by, if there is a choice.";

  public record GroupBy(
      @Doc("As DATASET.field.") String field,
      @Doc("For a date or timestamp. Weeks begin on Monday.") Optional<Grain> grain,
      @Doc(VIA_DOC) @Default("[]") @Range(max = 4) List<String> via) {}

  public record Filter(
      @Doc("As DATASET.field. Give this or metric.") Optional<String> field,
      @Doc("Filters the groups. It need not be selected.") Optional<String> metric,
      @Doc("between includes both ends. != and not_in drop NULLs.") Operator op,
      @Doc("Text exactly as stored, a number, a boolean, or an ISO date (midnight) or time.")
          Optional<JsonNode> value,
      @Doc("For in, not_in and between.") @Default("[]") @Range(max = Operator.MOST_VALUES)
          List<JsonNode> values,
      @Doc(VIA_DOC) @Default("[]") @Range(max = 4) List<String> via) {}

  public record Calculation(
      @Doc("Its name.") String metric,
      @Doc("All but share_of_total need exactly one dimension with a grain.") Kind kind,
      @Doc("For rolling: how many periods, this one included.") @Range(min = 1, max = 1000)
          Optional<Integer> periods) {}

  /// What a calculation works out.
  public enum Kind {
    PREVIOUS_PERIOD,
    PREVIOUS_YEAR,
    RUNNING_TOTAL,
    ROLLING,
    SHARE_OF_TOTAL;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    boolean keepsAdditivity() {
      return this != RUNNING_TOTAL && this != ROLLING;
    }

    boolean looksBeforeTheStart() {
      return this != RUNNING_TOTAL && this != SHARE_OF_TOTAL;
    }
  }

  /// The names of the metrics that are selected, filtered on or calculated with.
  Stream<String> allMetrics() {
    return Stream.of(
            metrics.stream(),
            filters.stream().flatMap(filter -> filter.metric().stream()),
            calculations.stream().map(Calculation::metric))
        .flatMap(names -> names);
  }

  public record OrderBy(
      @Doc("An output column, such as revenue or SALE.sold_at:month.") String name,
      @Doc("Largest first.") @Default("false") boolean desc) {}
}
