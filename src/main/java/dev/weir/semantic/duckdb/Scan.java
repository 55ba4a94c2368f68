package dev.weir.semantic.duckdb;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.plan.Plan;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;

/// The ways to write a table in a query.
enum Scan {
  /// What runs: the table's data files.
  FILES,
  /// What an agent is shown, which has no host path in it.
  NAMES;

  /// The source under its name, with the columns that `read` needs.
  Sql of(
      Plan.Source source,
      Collection<Expression> read,
      org.apache.iceberg.expressions.Expression pruning) {
    TableName name = source.table().name();
    Sql table =
        switch (this) {
          case FILES -> Sql.of("(%s)", source.table().scan(columns(source, read), pruning));
          case NAMES ->
              Sql.join(
                  ".",
                  Stream.concat(name.namespace().levels().stream(), Stream.of(name.name()))
                      .map(Sql::name)
                      .toList());
        };
    return Clauses.as(table, Sql.name(source.name()));
  }

  Sql whole(Plan.Source source, Collection<Expression> read) {
    return of(source, read, Expressions.alwaysTrue());
  }

  static Set<String> columns(Plan.Source source, Collection<Expression> read) {
    return read.stream()
        .flatMap(expression -> expression.find(Stored.class).stream())
        .filter(stored -> stored.source().equals(source.name()))
        .map(Stored::column)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
