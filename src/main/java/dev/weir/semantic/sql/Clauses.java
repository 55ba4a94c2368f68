package dev.weir.semantic.sql;

import dev.weir.engine.Sql;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// The small pieces of SQL that plans, blocks and sides all use.
public final class Clauses {
  private Clauses() {}

  public static Sql as(Sql value, Sql name) {
    return Sql.of("%s AS %s", value, name);
  }

  /// A column that only the query itself sees, such as `c0`.
  public static Sql column(String prefix, int index) {
    return Sql.of(prefix + index);
  }

  public static List<Sql> each(int count, IntFunction<Sql> part) {
    return IntStream.range(0, count).mapToObj(part).toList();
  }

  public static Sql all(List<Sql> conditions) {
    return conditions.isEmpty() ? Sql.of("true") : Sql.join(" AND ", conditions);
  }

  static Sql where(List<Sql> conditions) {
    return conditions.isEmpty() ? Sql.EMPTY : Sql.of(" WHERE %s", all(conditions));
  }

  public static Sql limited(Sql query, int rows) {
    return Sql.of("%s LIMIT %s", query, Sql.number(rows));
  }

  /// Groups by the first `count` columns.
  static Sql groupBy(int count) {
    return count == 0
        ? Sql.EMPTY
        : Sql.of(" GROUP BY %s", Sql.join(", ", each(count, index -> Sql.number(index + 1))));
  }
}
