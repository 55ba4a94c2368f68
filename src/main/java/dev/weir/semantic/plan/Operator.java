package dev.weir.semantic.plan;

import static dev.weir.semantic.expression.SemanticCode.INVALID_REQUEST;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Scalar;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// What a filter tests.
public enum Operator {
  EQUAL("=", Scalar.EQUAL, 1, 1),
  NOT_EQUAL("!=", Scalar.NOT_EQUAL, 1, 1),
  LESS("<", Scalar.LESS, 1, 1),
  AT_MOST("<=", Scalar.AT_MOST, 1, 1),
  GREATER(">", Scalar.GREATER, 1, 1),
  AT_LEAST(">=", Scalar.AT_LEAST, 1, 1),
  BETWEEN("between", Scalar.BETWEEN, 2, 2),
  IN("in", Scalar.IN, 1, Operator.MOST_VALUES),
  NOT_IN("not_in", Scalar.IN, 1, Operator.MOST_VALUES),
  IS_NULL("is_null", Scalar.IS_NULL, 0, 0),
  IS_NOT_NULL("is_not_null", Scalar.IS_NOT_NULL, 0, 0);

  static final int MOST_VALUES = 100;

  private final String spelling;
  private final Scalar test;
  private final int fewest;
  private final int most;

  Operator(String spelling, Scalar test, int fewest, int most) {
    this.spelling = spelling;
    this.test = test;
    this.fewest = fewest;
    this.most = most;
  }

  Expression condition(Expression subject, List<Expression> values) {
    Expression condition =
        new Expression.Apply(test, Stream.concat(Stream.of(subject), values.stream()).toList());
    return this == NOT_IN ? Scalar.NOT.of(condition) : condition;
  }

  /// The condition without its lower bound, for a window that reaches back before it.
  Expression withoutStart(Expression time, List<Expression> values) {
    return switch (this) {
      case GREATER, AT_LEAST -> Scalar.IS_NOT_NULL.of(time);
      case EQUAL, BETWEEN -> Scalar.AT_MOST.of(time, values.getLast());
      case IN -> Scalar.AT_MOST.of(time, new Expression.Apply(Scalar.GREATEST, values));
      case NOT_EQUAL, LESS, AT_MOST, NOT_IN, IS_NULL, IS_NOT_NULL -> condition(time, values);
    };
  }

  boolean matchesExactly() {
    return test == Scalar.EQUAL || test == Scalar.NOT_EQUAL || test == Scalar.IN;
  }

  boolean suitsMetrics() {
    return compareTo(BETWEEN) <= 0;
  }

  /// A filter's values, from `values` or from `value`, where agents also put lists. Some fill in an
  /// empty one beside the one they mean.
  List<JsonNode> values(Question.Filter filter) {
    boolean isFiller =
        filter
            .value()
            .filter(
                value -> value.asString("?").isEmpty() && (most != 1 || !filter.values().isEmpty()))
            .isPresent();
    Optional<JsonNode> value = isFiller ? Optional.empty() : filter.value().map(this::unquoted);
    List<JsonNode> values =
        value
            .map(node -> node.isArray() ? node.valueStream().toList() : List.of(node))
            .orElse(filter.values());
    boolean isGivenTwice = !filter.values().isEmpty() && !values.equals(filter.values());
    boolean hasWrongForm =
        most > 0 && value.filter(node -> node.isArray() != (most > 1)).isPresent();
    if (isGivenTwice
        || hasWrongForm
        || values.size() < fewest
        || values.size() > most
        || values.stream().anyMatch(node -> node.isContainer() || node.isNull())) {
      throw Refusal.of(
              INVALID_REQUEST,
              "The operator %s takes %s.",
              spelling,
              switch (most) {
                case 0 -> "no value";
                case 1 -> "one string, number or boolean in 'value'";
                case 2 -> "a list of two values in 'values', both included";
                default -> "a list of 1 to " + most + " values in 'values'";
              })
          .next("To find NULLs, use is_null.");
    }
    return values;
  }

  private JsonNode unquoted(JsonNode value) {
    return most > 1 ? Json.unquoted(value) : value;
  }

  @Override
  public String toString() {
    return spelling;
  }
}
