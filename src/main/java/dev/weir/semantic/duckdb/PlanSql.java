package dev.weir.semantic.duckdb;

import static dev.weir.semantic.duckdb.Clauses.all;
import static dev.weir.semantic.duckdb.Clauses.as;
import static dev.weir.semantic.duckdb.Clauses.column;
import static dev.weir.semantic.duckdb.Clauses.each;
import static dev.weir.semantic.duckdb.Clauses.groupBy;
import static dev.weir.semantic.duckdb.Clauses.where;
import static dev.weir.semantic.duckdb.ExpressionSql.OF_ROWS;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.Sql;
import dev.weir.semantic.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;

/// Writes a [Plan] as one query. Its blocks are the relations `b0`, `b1`…, and their values the
/// columns `c0`, `c1`….
record PlanSql(Plan plan, BiFunction<Plan.Block, Plan.Side, SideRows> source) {
  PlanSql(Plan plan, Scan scan) {
    this(plan, (_, side) -> new SideRows.Stored(side, scan));
  }

  Sql query() {
    Sql order =
        Sql.list(
            plan.order(),
            key ->
                Sql.of(
                    key.isDescending() ? "%s DESC NULLS LAST" : "%s NULLS LAST",
                    Sql.number(key.output() + 1)));
    return plan.order().isEmpty() ? unordered() : Sql.of("%s ORDER BY %s", unordered(), order);
  }

  Sql unordered() {
    Plan.Block main = plan.blocks().getFirst();
    IntFunction<Sql> outputName = index -> Sql.name(plan.outputs().get(index).name());
    if (plan.blocks().size() == 1 && plan.gaps().isEmpty() && plan.conditions().isEmpty()) {
      return block(main, outputName);
    }
    Sql groups = block(main, PlanSql::cell);
    List<Sql> relations = new ArrayList<>(List.of(Sql.of("b0")));
    for (int number = 1; number < plan.blocks().size(); number++) {
      Plan.Block lookup = plan.blocks().get(number);
      Sql name = column("b", number);
      relations.add(
          Sql.of(
              "LEFT JOIN (%s) AS %s ON %s",
              block(lookup, PlanSql::cell),
              name,
              sameGroup(Sql.of("b0"), name, lookup.dimensions())));
    }
    return Sql.of(
        "WITH %s SELECT %s FROM %s%s",
        plan.gaps()
            .map(gaps -> Sql.of("found AS (%s), b0 AS (%s)", groups, filled(main, gaps)))
            .orElse(Sql.of("b0 AS (%s)", groups)),
        Sql.join(
            ", ",
            each(
                plan.outputs().size(),
                index ->
                    as(OF_ROWS.of(plan.outputs().get(index).value()), outputName.apply(index)))),
        Sql.join(" ", relations),
        where(plan.conditions().stream().map(OF_ROWS::of).toList()));
  }

  private Sql block(Plan.Block block, IntFunction<Sql> names) {

    Function<ExpressionSql, Sql> values =
        writer ->
            Sql.join(
                ", ",
                each(
                    block.values().size(),
                    index -> as(writer.of(block.values().get(index)), names.apply(index))));
    if (block.sides().size() == 1 && block.spread().isEmpty()) {
      SideRows rows = source.apply(block, block.sides().getFirst());
      ExpressionSql inline =
          new ExpressionSql(
              index -> rows.of(requireNonNull(rows.side().measures().get(index))),
              index -> rows.of(rows.side().groups().get(index)));
      return Sql.of("SELECT %s %s", values.apply(inline), new SideSql(rows).groupedRows());
    }
    // A measure is NULL on all sides but its own, which any_value skips.
    ExpressionSql stacked =
        new ExpressionSql(
            index -> Sql.of("any_value(sides.%s)", column("m", index)),
            index -> Sql.of("sides.%s", column("d", index)));
    List<Sql> sides =
        block.sides().stream()
            .map(side -> new SideSql(source.apply(block, side)))
            .map(
                side ->
                    block
                        .spread()
                        .map(
                            spread ->
                                side.spread(
                                    spread,
                                    Sql.of(
                                        "SELECT DISTINCT %s AS period FROM b0",
                                        cell(spread.period()))))
                        .orElseGet(side::aggregated))
            .toList();
    return Sql.of(
        "SELECT %s FROM (%s) AS sides%s",
        values.apply(stacked), Sql.join(" UNION ALL BY NAME ", sides), groupBy(block.dimensions()));
  }

  /// The rows of `found`, and one for each period that a combination of the other dimensions lacks.
  private static Sql filled(Plan.Block main, Plan.Gaps gaps) {
    Sql period = cell(gaps.period());
    Sql periods =
        Sql.of(
            "SELECT cast_to_type(unnest(generate_series(min(%s), max(%s), %s)), min(%s)) AS %s FROM"
                + " found",
            period, period, OF_ROWS.of(gaps.step()), period, period);
    Sql others =
        Sql.join(
            "",
            each(
                main.dimensions(),
                index -> index == gaps.period() ? Sql.EMPTY : Sql.of(", %s", cell(index))));
    Sql values =
        Sql.join(
            ", ",
            each(
                main.values().size(),
                index ->
                    index < main.dimensions()
                        ? Sql.of("wanted.%s", cell(index))
                        : Sql.of(gaps.counts().contains(index) ? "0" : "NULL")));
    return Sql.of(
        "FROM found UNION ALL SELECT %s FROM (FROM (%s), (SELECT DISTINCT true AS combination%s"
            + " FROM found)) AS wanted ANTI JOIN found ON %s",
        values, periods, others, sameGroup(Sql.of("wanted"), Sql.of("found"), main.dimensions()));
  }

  private static Sql sameGroup(Sql left, Sql right, int dimensions) {
    return all(
        each(
            dimensions,
            index ->
                Sql.of("%s.%s IS NOT DISTINCT FROM %s.%s", left, cell(index), right, cell(index))));
  }

  private static Sql cell(int position) {
    return column("c", position);
  }
}
