package dev.weir.semantic.sql;

import static dev.weir.semantic.sql.Clauses.all;
import static dev.weir.semantic.sql.Clauses.as;
import static dev.weir.semantic.sql.Clauses.column;
import static dev.weir.semantic.sql.Clauses.each;
import static dev.weir.semantic.sql.Clauses.groupBy;
import static dev.weir.semantic.sql.Clauses.where;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Cell;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Writes a [Plan] as one query. Its blocks are the relations `b0`, `b1`…, and their values the
/// columns `c0`, `c1`….
public record PlanSql(
    Plan plan, Dialect dialect, BiFunction<Plan.Block, Plan.Side, SideRows> source) {
  public PlanSql(Plan plan, Dialect dialect) {
    this(plan, dialect, (_, side) -> new SideRows.Stored(side, dialect));
  }

  public Sql query() {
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
      relations.add(lookUp(number));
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
                index -> as(ofCells(plan.outputs().get(index).value()), outputName.apply(index)))),
        Sql.join(" ", relations),
        where(plan.conditions().stream().map(this::ofCells).toList()));
  }

  private Sql lookUp(int number) {
    Plan.Block block = plan.blocks().get(number);
    return Sql.of(
        "LEFT JOIN (%s) AS %s ON %s",
        block(block, PlanSql::cell),
        column("b", number),
        all(
            each(
                block.dimensions(),
                index ->
                    ofCells(Scalar.NOT_DISTINCT.of(new Cell(0, index), new Cell(number, index))))));
  }

  private Sql ofCells(Expression expression) {
    return dialect.of(
        expression,
        Names.referringTo(
            reference -> {
              Cell cell = (Cell) reference;
              Plan.Block block = plan.blocks().get(cell.block());
              return new Names.Reference(
                  Sql.of("%s.%s", column("b", cell.block()), cell(cell.position())),
                  block.values().get(cell.position()),
                  stacked(block));
            }));
  }

  private Sql block(Plan.Block block, IntFunction<Sql> labels) {
    Function<Names, Sql> values =
        names ->
            Sql.join(
                ", ",
                each(
                    block.values().size(),
                    index ->
                        as(dialect.of(block.values().get(index), names), labels.apply(index))));
    if (block.sides().size() == 1 && block.spread().isEmpty()) {
      SideRows rows = source.apply(block, block.sides().getFirst());
      Names inline =
          Names.referringTo(
              reference -> {
                Expression meaning = requireNonNull(meaning(rows.side(), reference));
                return new Names.Reference(rows.of(meaning), meaning, Names.of(rows.side()));
              });
      return Sql.of("SELECT %s %s", values.apply(inline), new SideSql(rows).groupedRows());
    }
    List<Integer> measures =
        block.sides().stream().flatMap(side -> side.measures().keySet().stream()).sorted().toList();
    List<Sql> sides =
        block.sides().stream()
            .map(side -> new SideSql(source.apply(block, side), measures))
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
        values.apply(stacked(block)), Sql.join(" UNION ALL ", sides), groupBy(block.dimensions()));
  }

  /// A measure is NULL on all sides but its own, which any_value skips.
  private static Names stacked(Plan.Block block) {
    return Names.referringTo(
        reference -> {
          Plan.Side side =
              block.sides().stream()
                  .filter(each -> meaning(each, reference) != null)
                  .findFirst()
                  .orElseThrow();
          Sql sql =
              reference instanceof Expression.Measure(int index)
                  ? Sql.of("any_value(sides.%s)", column("m", index))
                  : Sql.of("sides.%s", column("d", ((Expression.Group) reference).index()));
          return new Names.Reference(sql, requireNonNull(meaning(side, reference)), Names.of(side));
        });
  }

  private static @Nullable Expression meaning(Plan.Side side, Expression reference) {
    return reference instanceof Expression.Measure(int index)
        ? side.measures().get(index)
        : side.groups().get(((Expression.Group) reference).index());
  }

  /// The rows of `found`, and one for each period that a combination of the other dimensions lacks.
  private Sql filled(Plan.Block main, Plan.Gaps gaps) {
    Sql dimensions = Sql.join(", ", each(main.dimensions(), PlanSql::cell));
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
                        ? cell(index)
                        : Sql.of(gaps.counts().contains(index) ? "0" : "NULL")));
    return Sql.of(
        "SELECT * FROM found UNION ALL SELECT %s FROM (SELECT %s FROM (%s) AS periods, (SELECT"
            + " DISTINCT true AS combination%s FROM found) AS others EXCEPT SELECT %s FROM found)"
            + " AS missing",
        values,
        dimensions,
        dialect.series(Sql.of("found"), cell(gaps.period()), gaps.step()),
        others,
        dimensions);
  }

  private static Sql cell(int position) {
    return column("c", position);
  }
}
