package dev.weir.semantic.sql;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.plan.Plan;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;

/// A source in a query, with the columns and the windows that `read` needs.
public record Scan(Plan.Source source, Collection<Expression> read) {
  /// The source under its name.
  public Sql whole(Dialect dialect) {
    return written(dialect, Expressions.alwaysTrue());
  }

  /// The same, but it may lack rows that fail the conditions.
  Sql meeting(Dialect dialect, List<Expression> conditions) {
    return written(dialect, pruning(conditions));
  }

  /// The same columns, for no rows.
  public Sql empty(Dialect dialect) {
    return written(dialect, Expressions.alwaysFalse());
  }

  /// A window sees every row, so no file is then left out.
  public org.apache.iceberg.expressions.Expression pruning(List<Expression> conditions) {
    return windows().isEmpty()
        ? dev.weir.semantic.plan.Pruning.of(source, conditions)
        : Expressions.alwaysTrue();
  }

  public boolean isRead() {
    return !columns().isEmpty() || !windows().isEmpty();
  }

  private Sql written(Dialect dialect, org.apache.iceberg.expressions.Expression pruning) {
    Sql name = Sql.name(source.name());
    Sql table = Clauses.as(dialect.table(source.table(), columns(), pruning), name);
    List<Expression.Windowed> windows = windows();
    if (windows.isEmpty()) {
      return table;
    }
    Names names = Names.of(List.of(source));
    Sql columns =
        Sql.list(
            windows, each -> Clauses.as(dialect.of(each.window(), names), Syntax.nameOf(each)));
    return Clauses.as(Sql.of("(SELECT *, %s FROM %s)", columns, table), name);
  }

  private List<Expression.Windowed> windows() {
    return read.stream()
        .flatMap(expression -> expression.find(Expression.Windowed.class).stream())
        .filter(windowed -> windowed.source().equals(source.name()))
        .distinct()
        .toList();
  }

  private Set<String> columns() {
    return read.stream()
        .flatMap(expression -> expression.find(Stored.class).stream())
        .filter(stored -> stored.source().equals(source.name()))
        .map(Stored::column)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
