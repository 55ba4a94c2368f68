package dev.weir.semantic.sql;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.LakeTable;
import dev.weir.semantic.expression.Expression;
import java.util.Set;

/// What one engine spells in its own way. All else in a plan's query is standard SQL.
public interface Dialect {
  Sql of(Expression expression, Names names);

  /// A relation with at least these columns. It may lack rows that fail `pruning`.
  Sql table(
      LakeTable table, Set<String> columns, org.apache.iceberg.expressions.Expression pruning);

  /// A query for each `step` from the least `column` of `relation` to the greatest, under the same
  /// name.
  Sql series(Sql relation, Sql column, Expression step);
}
