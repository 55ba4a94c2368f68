package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.List;
import java.util.Set;

/// Polars' aggregate functions, in one call.
///
/// @param order the sort keys of a function whose answer depends on the order of rows
/// @param suffix any FILTER and OVER clauses, already translated
record Aggregates(Operands call, boolean isDistinct, String order, String suffix) {
  /// What [Spellings] calls `last`.
  static final String LAST = "last_of";

  static final Set<String> NAMES =
      Set.of(
          "count",
          "count_star",
          "sum",
          "total",
          "avg",
          "min",
          "max",
          "median",
          "quantile_cont",
          "quantile_disc",
          "stddev",
          "stddev_samp",
          "stdev",
          "stdev_samp",
          "stddev_pop",
          "var",
          "variance",
          "var_samp",
          "var_pop",
          "corr",
          "covar",
          "covar_samp",
          "covar_pop",
          "first",
          LAST,
          "array_agg",
          "string_agg");

  Term translate() {
    String function = call.function();
    switch (function) {
      case "count", "count_star" -> call.requireCount(0, 1);
      case "string_agg" -> call.requireCount(1, 2);
      case "quantile_cont", "quantile_disc", "corr", "covar", "covar_samp", "covar_pop" ->
          call.requireCount(2, 2);
      default -> call.requireCount(1, 1);
    }
    return switch (function) {
      case "count", "count_star" -> count();
      case "sum" -> sum();
      case "total" -> Term.of(Type.DOUBLE, "coalesce(#1, 0)", sum().as(Type.DOUBLE));
      case "min" -> apply("min", call.get(0).type(), call.get(0));
      case "max" -> max(call.get(0));
      case "avg", "median" -> centre(function);
      case "quantile_cont", "quantile_disc" -> statistic(function, call.real(0), fraction());
      case "stddev", "stddev_samp", "stdev", "stdev_samp" -> statistic("stddev_samp", call.real(0));
      case "var", "variance", "var_samp" -> statistic("var_samp", call.real(0));
      case "stddev_pop", "var_pop" -> statistic(function, call.real(0));
      case "covar" -> statistic("covar_samp", call.real(0), call.real(1));
      case "corr", "covar_samp", "covar_pop" -> statistic(function, call.real(0), call.real(1));
      case "first", LAST ->
          inOrder(function.equals(LAST) ? "last" : function, call.get(0).type(), call.get(0));
      case "array_agg" -> Term.of(call.get(0).type().list(), "coalesce(#1, [])", list(call.get(0)));
      default -> join();
    };
  }

  private Term count() {
    boolean countsRows = !call.has(0) || (call.get(0).literal().isPresent() && !isDistinct);
    return countsRows
        ? Term.of("count(*)" + suffix, Type.BIGINT, "len")
        : apply("count", Type.BIGINT, call.get(0));
  }

  private Term sum() {
    if (call.get(0).type().is(Kind.DURATION)) {
      return Arithmetic.duration(apply("sum", Type.HUGEINT, Casts.microseconds(call.get(0))));
    }
    Term number = call.number(0);
    return apply("sum", number.type(), number).settled();
  }

  /// Polars passes over NaN, which DuckDB does only when it seeks the least.
  private Term max(Term value) {
    Type type = value.type();
    return type.is(Kind.FLOAT)
        ? Term.of(type, "- #1", apply("min", type, Term.of(type, "- #1", value)))
        : apply("max", type, value);
  }

  private Term centre(String function) {
    Term value = call.get(0);
    if (!value.type().is(Kind.DATE, Kind.TIMESTAMP, Kind.DURATION)) {
      // DuckDB adds integers and decimals exactly, but would give a decimal's median its scale.
      return statistic(function, function.equals("avg") ? call.number(0) : call.real(0));
    }
    Term microseconds = apply(function, Type.DOUBLE, Casts.microseconds(value).as(Type.DOUBLE));
    return value.type().is(Kind.DURATION)
        ? Arithmetic.duration(microseconds)
        : Term.of(Type.TIMESTAMP, "make_timestamp(#1)", Casts.strict(microseconds, Type.BIGINT))
            .as(Coercion.common(value.type(), Type.TIMESTAMP));
  }

  private Term fraction() {
    double fraction = Double.parseDouble(call.literal(1, Kind.INTEGER, Kind.FLOAT));
    if (fraction < 0 || fraction > 1) {
      throw Invalid.query("The fraction of %s must be from 0 to 1.", call.function());
    }
    return call.real(1);
  }

  private Term statistic(String function, Term... arguments) {
    return apply(function, call.get(0).type().floating(), arguments).settled();
  }

  private Term list(Term value) {
    Term all = inOrder("list", value.type().list(), value);
    return isDistinct ? ListFunctions.unique(all) : all;
  }

  private Term join() {
    Term separator = Term.text(call.has(1) ? call.literal(1, Kind.TEXT) : ",");
    return Term.of(
        Type.TEXT,
        "list_aggregate(#1, 'string_agg', #2)",
        list(Casts.text(call.get(0))),
        separator);
  }

  private Term apply(String function, Type type, Term... arguments) {
    String operands = (isDistinct ? "DISTINCT " : "") + Term.join(", ", List.of(arguments));
    return Term.of(function + "(" + operands + ")" + suffix, type, arguments[0].name());
  }

  private Term inOrder(String function, Type type, Term value) {
    return Term.of(
        function + "(" + value.sql() + " ORDER BY " + order + ")" + suffix, type, value.name());
  }
}
