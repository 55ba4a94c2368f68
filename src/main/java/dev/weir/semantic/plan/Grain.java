package dev.weir.semantic.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Scalar;
import java.util.Locale;

/// The periods by which a time can be grouped.
public enum Grain {
  HOUR(Scalar.TO_HOURS),
  DAY(Scalar.TO_DAYS),
  WEEK(Scalar.TO_WEEKS),
  MONTH(Scalar.TO_MONTHS),
  QUARTER(Scalar.TO_QUARTERS),
  YEAR(Scalar.TO_YEARS);

  private final Scalar interval;

  Grain(Scalar interval) {
    this.interval = interval;
  }

  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// The interval of that many periods.
  Expression times(int count) {
    return interval.of(Expression.Literal.number(count));
  }
}
