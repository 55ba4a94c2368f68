package dev.weir.semantic.trino;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.TrinoTable;
import dev.weir.semantic.duckdb.Meanings;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.sql.Dialect;
import dev.weir.semantic.sql.Names;
import java.util.Set;

/// Trino's SQL, for the tables of one of its catalogs.
record TrinoDialect(String catalog, Meanings meanings) implements Dialect {
  @Override
  public Sql of(Expression expression, Names names) {
    return new Term(expression, names, meanings).sql();
  }

  /// Trino leaves out files by the query's own conditions.
  @Override
  public Sql table(
      LakeTable table, Set<String> columns, org.apache.iceberg.expressions.Expression pruning) {
    return new TrinoTable(catalog, table).relation(columns);
  }

  /// A `sequence` has 10,000 items at most, so the periods are counted out in runs of that many.
  @Override
  public Sql series(Sql relation, Sql column, Expression step) {
    Sql unit = Sql.literal(Times.unitOf((Expression.Apply) step));
    return Sql.of(
        "SELECT date_add(%s, run + place, earliest) AS %s FROM (SELECT min(%s) AS earliest,"
            + " date_diff(%s, min(%s), max(%s)) AS steps FROM %s) AS span CROSS JOIN"
            + " UNNEST(sequence(0, steps, 10000)) AS runs (run) CROSS JOIN UNNEST(sequence(0,"
            + " least(steps - run, 9999))) AS places (place)",
        unit, column, column, unit, column, column, relation);
  }
}
