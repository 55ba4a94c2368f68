package dev.weir.semantic.duckdb;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.sql.Dialect;
import dev.weir.semantic.sql.Names;
import java.util.Set;
import java.util.stream.Stream;

/// DuckDB's SQL, by the way in which it names a table.
enum DuckDbDialect implements Dialect {
  /// What runs: the table's data files.
  FILES,
  /// What an agent is shown, which has no host path in it.
  NAMES;

  @Override
  public Sql of(Expression expression, Names names) {
    return new ExpressionSql(reference -> names.references().apply(reference).sql()).of(expression);
  }

  @Override
  public Sql table(
      LakeTable table, Set<String> columns, org.apache.iceberg.expressions.Expression pruning) {
    TableName name = table.name();
    return switch (this) {
      case FILES -> Sql.of("(%s)", table.scan(columns, pruning));
      case NAMES ->
          Sql.join(
              ".",
              Stream.concat(name.namespace().levels().stream(), Stream.of(name.name()))
                  .map(Sql::name)
                  .toList());
    };
  }

  @Override
  public Sql series(Sql relation, Sql column, Expression step) {
    return Sql.of(
        "SELECT cast_to_type(unnest(generate_series(min(%s), max(%s), %s)), min(%s)) AS %s FROM %s",
        column, column, of(step, Names.NONE), column, column, relation);
  }
}
