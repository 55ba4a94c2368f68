package dev.weir.semantic.expression;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The operators and row functions that a model may use. Each is written by its own name in lower
/// case, or by the spellings given here, which are those of DuckDB's parser and of Ossie.
public enum Scalar {
  PLUS(1, 2, "+"),
  MINUS(1, 2, "-"),
  TIMES(2, 2, "*"),
  DIVIDE(2, 2, "/"),
  DIVIDE_WHOLE(2, 2, "//"),
  MOD(2, 2, "%", "mod"),
  APPEND(2, 2, "||"),

  EQUAL(2, 2, "COMPARE_EQUAL"),
  NOT_EQUAL(2, 2, "COMPARE_NOTEQUAL"),
  LESS(2, 2, "COMPARE_LESSTHAN"),
  AT_MOST(2, 2, "COMPARE_LESSTHANOREQUALTO"),
  GREATER(2, 2, "COMPARE_GREATERTHAN"),
  AT_LEAST(2, 2, "COMPARE_GREATERTHANOREQUALTO"),
  DISTINCT(2, 2, "COMPARE_DISTINCT_FROM"),
  NOT_DISTINCT(2, 2, "COMPARE_NOT_DISTINCT_FROM"),
  BETWEEN(3, 3, "COMPARE_BETWEEN"),
  IN(2, Integer.MAX_VALUE, "COMPARE_IN"),
  IS_NULL(1, 1, "OPERATOR_IS_NULL"),
  IS_NOT_NULL(1, 1, "OPERATOR_IS_NOT_NULL"),
  AND(2, Integer.MAX_VALUE, "CONJUNCTION_AND"),
  OR(2, Integer.MAX_VALUE, "CONJUNCTION_OR"),
  NOT(1, 1, "OPERATOR_NOT"),
  LIKE(2, 3, "~~", "like_escape"),
  NOT_LIKE(2, 3, "!~~", "not_like_escape"),
  ILIKE(2, 3, "~~*", "ilike_escape"),
  NOT_ILIKE(2, 3, "!~~*", "not_ilike_escape"),

  /// Conditions and their results in turn, then the result for all else.
  CASE(3, Integer.MAX_VALUE, "CASE_EXPR", "if", "iff"),
  COALESCE(1, Integer.MAX_VALUE, "OPERATOR_COALESCE", "ifnull", "nvl"),
  NULLIF(2, 2),
  NVL2(3, 3),
  ZEROIFNULL(1, 1),
  NULLIFZERO(1, 1),
  GREATEST(1, Integer.MAX_VALUE),
  LEAST(1, Integer.MAX_VALUE),

  ABS(1, 1),
  ROUND(1, 2),
  FLOOR(1, 1),
  CEIL(1, 1, "ceil", "ceiling"),
  TRUNC(1, 2, "trunc", "truncate"),
  SIGN(1, 1),
  POWER(2, 2, "power", "pow", "^", "**"),
  SQRT(1, 1),
  EXP(1, 1),
  LN(1, 1),
  LOG(1, 2),
  LOG10(1, 1),
  SIN(1, 1),
  COS(1, 1),
  TAN(1, 1),
  ASIN(1, 1),
  ACOS(1, 1),
  ATAN(1, 1),
  ATAN2(2, 2),
  RADIANS(1, 1),
  DEGREES(1, 1),
  PI(0, 0),

  CONCAT(1, Integer.MAX_VALUE),
  LENGTH(1, 1),
  LOWER(1, 1),
  UPPER(1, 1),
  TRIM(1, 2),
  LTRIM(1, 2),
  RTRIM(1, 2),
  LEFT(2, 2),
  RIGHT(2, 2),
  SUBSTRING(2, 3, "substring", "substr"),
  REPLACE(3, 3),
  SPLIT_PART(3, 3),
  /// The text, then what to find in it, as the parser orders `POSITION(a IN b)`.
  POSITION(2, 2),
  CHARINDEX(2, 2),
  CONTAINS(2, 2),
  STARTS_WITH(2, 2, "startswith", "starts_with"),
  ENDS_WITH(2, 2, "endswith", "ends_with"),
  REGEXP_LIKE(2, 2),
  REGEXP_EXTRACT(2, 2),
  REGEXP_REPLACE(3, 3),
  REGEXP_COUNT(2, 2),

  CURRENT_DATE(0, 0),
  CURRENT_TIME(0, 0),
  CURRENT_TIMESTAMP(0, 0, "current_timestamp", "now"),
  YEAR(1, 1),
  QUARTER(1, 1),
  MONTH(1, 1),
  DAY(1, 1),
  DAYOFYEAR(1, 1),
  HOUR(1, 1),
  MINUTE(1, 1),
  SECOND(1, 1),
  EPOCH(1, 1),
  STRFTIME(2, 2),
  TO_DATE(1, 1),
  TO_TIMESTAMP(1, 1),
  DATE_PART(2, 2, "date_part", "datepart"),
  /// Keeps a date a date.
  START_OF(2, 2, "date_trunc"),
  DATE_DIFF(3, 3, "date_diff", "datediff"),
  /// A unit, a count and a time; or a time and an interval.
  DATE_ADD(2, 3, "date_add", "dateadd"),
  /// The zone, then the time.
  AT_TIME_ZONE(2, 2, "timezone"),

  // What the parser makes of INTERVAL 3 DAY and its kin.
  TO_YEARS(1, 1),
  TO_QUARTERS(1, 1),
  TO_MONTHS(1, 1),
  TO_WEEKS(1, 1),
  TO_DAYS(1, 1),
  TO_HOURS(1, 1),
  TO_MINUTES(1, 1),
  TO_SECONDS(1, 1),
  TO_MILLISECONDS(1, 1),

  // Only plans use these: a period's first moment, an instant without its nanoseconds, and its
  // date and time in UTC.
  DATE_TRUNC(2, 2, ""),
  IN_MICROS(1, 1, ""),
  WALL_CLOCK_UTC(1, 1, "");

  static final Map<String, Scalar> BY_SPELLING =
      Stream.of(values())
          .flatMap(function -> function.spellings().map(spelling -> Map.entry(spelling, function)))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private final int fewestArguments;
  private final int mostArguments;
  private final ImmutableList<String> spellings;

  Scalar(int fewestArguments, int mostArguments, String... spellings) {
    this.fewestArguments = fewestArguments;
    this.mostArguments = mostArguments;
    this.spellings = ImmutableList.copyOf(spellings);
  }

  public Expression of(Expression... arguments) {
    return new Expression.Apply(this, List.of(arguments));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean takes(int arguments) {
    return arguments >= fewestArguments
        && arguments <= mostArguments
        && (this != CASE || arguments % 2 == 1);
  }

  /// Whether the first of that many arguments is a unit of time, which Ossie writes as a bare word.
  boolean startsWithUnit(int arguments) {
    return this == DATE_PART
        || this == START_OF
        || this == DATE_DIFF
        || (this == DATE_ADD && arguments == 3);
  }

  private Stream<String> spellings() {
    return spellings.isEmpty()
        ? Stream.of(label())
        : spellings.stream().filter(spelling -> !spelling.isEmpty());
  }
}
