package dev.weir.semantic.expression;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The functions of many rows that a model may use: aggregates, and those that only a window has.
public enum Fold {
  COUNT,
  COUNT_IF,
  SUM,
  AVG,
  MIN,
  MAX,
  MEDIAN,
  QUANTILE_CONT,
  QUANTILE_DISC,
  STDDEV_POP,
  STDDEV_SAMP,
  VAR_POP,
  VAR_SAMP,
  BOOL_AND,
  BOOL_OR,
  APPROX_COUNT_DISTINCT,
  APPROX_QUANTILE,

  ROW_NUMBER,
  RANK,
  DENSE_RANK,
  NTILE,
  PERCENT_RANK,
  CUME_DIST,
  LAG,
  LEAD,
  FIRST_VALUE,
  LAST_VALUE,
  NTH_VALUE;

  static final Map<String, Fold> BY_SPELLING =
      Stream.concat(
              Stream.of(values()).map(function -> Map.entry(function.label(), function)),
              Map.of(
                  "count_star",
                  COUNT,
                  "stddev",
                  STDDEV_SAMP,
                  "variance",
                  VAR_SAMP,
                  "percentile_cont",
                  QUANTILE_CONT,
                  "percentile_disc",
                  QUANTILE_DISC,
                  "approx_percentile",
                  APPROX_QUANTILE)
                  .entrySet()
                  .stream())
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean needsWindow() {
    return compareTo(ROW_NUMBER) >= 0;
  }
}
