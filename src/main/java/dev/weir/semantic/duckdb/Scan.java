package dev.weir.semantic.duckdb;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.plan.Plan;
import java.util.Collection;
import java.util.List;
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

  /// The source under its name, with the columns and the windows that `read` needs. A window sees
  /// every row, so no file is then pruned.
  Sql of(
      Plan.Source source,
      Collection<Expression> read,
      org.apache.iceberg.expressions.Expression pruning) {
    return withWindows(
        source,
        read,
        table(source, read, windows(source, read).isEmpty() ? pruning : Expressions.alwaysTrue()));
  }

  /// The same columns, and no rows.
  static Sql empty(Plan.Source source, Collection<Expression> read) {
    return withWindows(source, read, FILES.table(source, read, Expressions.alwaysFalse()));
  }

  static boolean isRead(Plan.Source source, Collection<Expression> read) {
    return !columns(source, read).isEmpty() || !windows(source, read).isEmpty();
  }

  private static Sql withWindows(Plan.Source source, Collection<Expression> read, Sql table) {
    List<Expression.Windowed> windows = windows(source, read);
    Sql columns =
        Sql.list(
            windows,
            each ->
                Clauses.as(ExpressionSql.OF_ROWS.of(each.window()), ExpressionSql.columnOf(each)));
    return windows.isEmpty()
        ? table
        : Clauses.as(Sql.of("(SELECT *, %s FROM %s)", columns, table), Sql.name(source.name()));
  }

  private static List<Expression.Windowed> windows(
      Plan.Source source, Collection<Expression> read) {
    return read.stream()
        .flatMap(expression -> expression.find(Expression.Windowed.class).stream())
        .filter(windowed -> windowed.source().equals(source.name()))
        .distinct()
        .toList();
  }

  private Sql table(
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

  private static Set<String> columns(Plan.Source source, Collection<Expression> read) {
    return read.stream()
        .flatMap(expression -> expression.find(Stored.class).stream())
        .filter(stored -> stored.source().equals(source.name()))
        .map(Stored::column)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
