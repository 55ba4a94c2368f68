package dev.weir.semantic.duckdb;

import static dev.weir.semantic.duckdb.ExpressionSql.OF_ROWS;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.LakeTable;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Pruning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;

/// Writes a [Plan] as one query.
final class PlanSql {
  /// The SQL that stands for a table.
  interface Scan {
    Sql of(LakeTable table, Set<String> columns, org.apache.iceberg.expressions.Expression pruning);
  }

  /// What runs: the table's data files.
  static final Scan FILES =
      (table, columns, pruning) -> Sql.of("(%s)", table.scan(columns, pruning));

  /// What an agent is shown, which has no host path in it.
  static final Scan NAMES =
      (table, _, _) ->
          Sql.join(
              ".",
              Stream.concat(
                      table.name().namespace().levels().stream(), Stream.of(table.name().name()))
                  .map(Sql::name)
                  .toList());

  private final Plan plan;
  private final Scan scan;

  private PlanSql(Plan plan, Scan scan) {
    this.plan = plan;
    this.scan = scan;
  }

  static Sql query(Plan plan, Scan scan) {
    return new PlanSql(plan, scan).ordered();
  }

  /// Gives a row if the join's key, NULLs aside, is not unique.
  static Sql duplicates(Plan.Join join) {
    Sql filled =
        Sql.join(
            " AND ",
            join.to().stream().map(key -> OF_ROWS.of(Scalar.IS_NOT_NULL.of(key))).toList());
    return Sql.of(
        "SELECT 1 FROM (SELECT %s, count(*) AS copies FROM %s WHERE %s GROUP BY %s) WHERE copies >"
            + " 1 LIMIT 1",
        Sql.list(join.to(), OF_ROWS::of),
        source(FILES, join.target(), join.to(), Expressions.alwaysTrue()),
        filled,
        ordinals(join.to().size()));
  }

  /// Gives no row, and one column of the expression's type.
  static Sql typeProbe(Expression expression, List<Plan.Source> sources) {
    List<Sql> from =
        sources.stream()
            .filter(source -> !columns(source, List.of(expression)).isEmpty())
            .map(source -> source(FILES, source, List.of(expression), Expressions.alwaysFalse()))
            .toList();
    return Sql.of(
        "SELECT %s FROM %s LIMIT 0",
        OF_ROWS.of(expression), from.isEmpty() ? Sql.of("(SELECT 1)") : Sql.join(", ", from));
  }

  private Sql ordered() {
    Sql order =
        Sql.list(
            plan.order(),
            key ->
                Sql.of(
                    key.isDescending() ? "%s DESC NULLS LAST" : "%s NULLS LAST",
                    Sql.number(key.output() + 1)));
    return plan.order().isEmpty() ? filtered() : Sql.of("%s ORDER BY %s", filtered(), order);
  }

  private Sql filtered() {
    List<Expression> outputs = plan.outputs().stream().map(Plan.Output::expression).toList();
    IntFunction<Sql> outputName = index -> Sql.name(plan.outputs().get(index).name());
    if (plan.having().isEmpty()) {
      return merged(outputs, outputName);
    }
    List<Expression> values =
        Stream.concat(outputs.stream(), plan.having().stream().map(Plan.Having::metric)).toList();
    List<Sql> conditions =
        IntStream.range(0, plan.having().size())
            .mapToObj(
                index ->
                    new ExpressionSql(_ -> column("c", outputs.size() + index), OF_ROWS.groups())
                        .of(plan.having().get(index).condition()))
            .toList();
    return Sql.of(
        "SELECT %s FROM (%s) WHERE %s",
        select(outputs.size(), index -> column("c", index), outputName),
        merged(values, index -> column("c", index)),
        Sql.join(" AND ", conditions));
  }

  /// The values, which start with the dimensions, for each group.
  private Sql merged(List<Expression> values, IntFunction<Sql> names) {
    Plan.Side first = plan.sides().getFirst();
    int groups = first.groups().size();
    if (plan.sides().size() == 1) {
      ExpressionSql inline =
          new ExpressionSql(
              index -> OF_ROWS.of(requireNonNull(first.measures().get(index))),
              index -> OF_ROWS.of(first.groups().get(index)));
      return Sql.of(
          "SELECT %s %s",
          select(values.size(), index -> inline.of(values.get(index)), names), rowsOf(first));
    }
    // A measure is NULL on all sides but its own, which any_value skips.
    ExpressionSql stacked =
        new ExpressionSql(
            index -> Sql.of("any_value(sides.%s)", column("m", index)),
            index -> Sql.of("sides.%s", column("d", index)));
    Sql sides = Sql.join(" UNION ALL BY NAME ", plan.sides().stream().map(this::side).toList());
    return Sql.of(
        "SELECT %s FROM (%s) AS sides%s",
        select(values.size(), index -> stacked.of(values.get(index)), names),
        sides,
        groupBy(groups));
  }

  private Sql side(Plan.Side side) {
    Stream<Sql> groups =
        IntStream.range(0, side.groups().size())
            .mapToObj(index -> as(OF_ROWS.of(side.groups().get(index)), column("d", index)));
    Stream<Sql> measures =
        side.measures().entrySet().stream()
            .map(measure -> as(OF_ROWS.of(measure.getValue()), column("m", measure.getKey())));
    return Sql.of(
        "SELECT %s %s", Sql.join(", ", Stream.concat(groups, measures).toList()), rowsOf(side));
  }

  private Sql rowsOf(Plan.Side side) {
    List<Expression> read = side.expressions().toList();
    List<Sql> clauses = new ArrayList<>();
    clauses.add(Sql.of("FROM %s", source(scan, side.home(), read, Pruning.of(side))));
    for (Plan.Join join : side.joins()) {
      List<Sql> equalities =
          IntStream.range(0, join.to().size())
              .mapToObj(
                  index ->
                      Sql.of(
                          "%s = %s",
                          OF_ROWS.of(join.from().get(index)), OF_ROWS.of(join.to().get(index))))
              .toList();
      clauses.add(
          Sql.of(
              "LEFT JOIN %s ON %s",
              source(scan, join.target(), read, Expressions.alwaysTrue()),
              Sql.join(" AND ", equalities)));
    }
    if (!side.conditions().isEmpty()) {
      clauses.add(
          Sql.of(
              "WHERE %s", Sql.join(" AND ", side.conditions().stream().map(OF_ROWS::of).toList())));
    }
    return Sql.of("%s%s", Sql.join(" ", clauses), groupBy(side.groups().size()));
  }

  private static Sql source(
      Scan scan,
      Plan.Source source,
      List<Expression> read,
      org.apache.iceberg.expressions.Expression pruning) {
    return as(scan.of(source.table(), columns(source, read), pruning), Sql.name(source.name()));
  }

  private static Set<String> columns(Plan.Source source, List<Expression> read) {
    return read.stream()
        .flatMap(expression -> expression.find(Stored.class).stream())
        .filter(stored -> stored.source().equals(source.name()))
        .map(Stored::column)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Sql select(int count, IntFunction<Sql> values, IntFunction<Sql> names) {
    return Sql.join(
        ", ",
        IntStream.range(0, count)
            .mapToObj(index -> as(values.apply(index), names.apply(index)))
            .toList());
  }

  private static Sql groupBy(int count) {
    return count == 0 ? Sql.EMPTY : Sql.of(" GROUP BY %s", ordinals(count));
  }

  private static Sql ordinals(int count) {
    return Sql.join(", ", LongStream.rangeClosed(1, count).mapToObj(Sql::number).toList());
  }

  private static Sql as(Sql value, Sql name) {
    return Sql.of("%s AS %s", value, name);
  }

  private static Sql column(String prefix, int index) {
    return Sql.of(prefix + index);
  }
}
