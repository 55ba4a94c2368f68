package dev.weir.semantic.duckdb;

import static dev.weir.semantic.duckdb.ExpressionSql.OF_ROWS;
import static dev.weir.semantic.duckdb.Integrity.count;

import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.semantic.duckdb.Integrity.Columns;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.sql.Clauses;
import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/// The queries that tell what tables hold. Each takes time in proportion to the rows, or less.
public record Profiling(Session session) {
  /// Up to here, distinct values are counted. Beyond, they are estimated, to within about a third.
  private static final long MOST_ROWS_COUNTED = 20_000;

  private static final int HEAD_ROWS = 10_000;

  /// A column's values, NULLs aside. `least` and `greatest` are lengths for text, and days for a
  /// date. `decimals` is 0 for whole numbers, 2 for those with two places at most, and else 3.
  public record Statistics(
      long filled,
      long distinct,
      double least,
      double greatest,
      int decimals,
      boolean isAllDigits) {}

  /// The share of the values in the head of a reference that a key has, by their positions.
  public record Overlap(int reference, int key, double share) {}

  public List<Statistics> statistics(Columns columns, List<ValueType.Kind> kinds, long rows)
      throws InterruptedException {
    List<Sql> figures =
        Clauses.each(
            kinds.size(),
            index -> figures(OF_ROWS.of(columns.parts().get(index)), kinds.get(index), rows));
    List<Value> row =
        session
            .query(Sql.of("SELECT %s FROM %s", Sql.join(", ", figures), columns.table()), 1)
            .rows()
            .row(0);
    return row.stream()
        .gather(Gatherers.windowFixed(6))
        .map(
            of ->
                new Statistics(
                    count(of.get(0)),
                    Math.min(count(of.get(0)), count(of.get(1))),
                    number(of.get(2)),
                    number(of.get(3)),
                    (int) count(of.get(4)),
                    of.get(5).equals(Value.of(true))))
        .toList();
  }

  private static Sql figures(Sql column, ValueType.Kind kind, long rows) {
    Sql size =
        switch (kind) {
          case INT, LONG, HUGE, DECIMAL, FLOAT, DOUBLE -> column;
          case TEXT -> Sql.of("strlen(%s)", column);
          case DATE -> Sql.of("epoch(%s) / 86400", column);
          default -> Sql.of("0");
        };
    Sql real = Sql.of("CAST(%s AS DOUBLE)", column);
    Sql decimals =
        switch (kind) {
          case DECIMAL, FLOAT, DOUBLE ->
              Sql.of(
                  "max(CASE WHEN NOT isfinite(%s) OR %s = round(%s) THEN 0 WHEN abs(%s - round(%s,"
                      + " 2)) < 1e-5 THEN 2 ELSE 3 END)",
                  real, real, real, real, real);
          default -> Sql.of("0");
        };
    return Sql.of(
        "count(%s), %s, CAST(min(%s) AS DOUBLE), CAST(max(%s) AS DOUBLE), %s, %s",
        column,
        rows <= MOST_ROWS_COUNTED
            ? distinct(List.of(column))
            : Sql.of("approx_count_distinct(%s)", column),
        size,
        size,
        decimals,
        kind == ValueType.Kind.TEXT
            ? Sql.of("bool_and(%s < ':' AND TRY_CAST(%s AS UBIGINT) IS NOT NULL)", column, column)
            : Sql.of("false"));
  }

  /// For each key, whether the table's first rows, NULLs aside, all differ in it. That rules most
  /// keys out at a cost that does not grow with the table.
  public List<Boolean> uniqueInHead(Plan.Source source, List<List<Expression>> keys)
      throws InterruptedException {
    if (keys.isEmpty()) {
      return List.of();
    }
    Sql tests =
        Sql.list(
            keys,
            key ->
                Sql.of(
                    "%s = count(%s)",
                    distinct(key.stream().map(OF_ROWS::of).toList()), OF_ROWS.of(key.getFirst())));
    Sql head = head(new Columns(source, keys.stream().flatMap(List::stream).toList()));
    return session.query(Sql.of("SELECT %s FROM %s", tests, head), 1).rows().row(0).stream()
        .map(Value.of(true)::equals)
        .toList();
  }

  /// Holds every reference against every key in one join, rather than pair by pair. Each part is a
  /// column by itself, and positions run on through the lists.
  public List<Overlap> overlaps(List<Columns> references, List<Columns> keys, double leastShare)
      throws InterruptedException {
    if (references.isEmpty() || keys.isEmpty()) {
      return List.of();
    }
    Sql query =
        Sql.of(
            """
            WITH seen AS MATERIALIZED (SELECT *, count(*) OVER (PARTITION BY position) AS total
              FROM (SELECT DISTINCT * FROM (%s) WHERE value IS NOT NULL))
            SELECT seen.position, known.position, count(*) / total AS share
            FROM (%s) AS known JOIN seen USING (value)
            GROUP BY seen.position, known.position, total HAVING share >= %s ORDER BY 1, 2\
            """,
            stacked(references, Profiling::head),
            stacked(keys, Columns::table),
            Sql.bound(Value.of(leastShare)));
    return session.query(query, Integer.MAX_VALUE).rows().rows().stream()
        .map(
            row ->
                new Overlap((int) count(row.get(0)), (int) count(row.get(1)), number(row.get(2))))
        .toList();
  }

  /// The words that a formula must put in quotes to use as a name.
  public Set<String> reservedWords() throws InterruptedException {
    Sql query =
        Sql.of("SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'");
    return session.query(query, Integer.MAX_VALUE).rows().rows().stream()
        .map(row -> row.getFirst().text())
        .collect(Collectors.toSet());
  }

  /// For few rows. Each `count(DISTINCT …)` would set up a hash table of its own, which costs more
  /// than the counting.
  private static Sql distinct(List<Sql> parts) {
    return Sql.of(
        "coalesce(list_unique(list(CASE WHEN %s IS NOT NULL THEN hash(%s) END)), 0)",
        parts.getFirst(), Sql.join(", ", parts));
  }

  private static Sql stacked(List<Columns> tables, Function<Columns, Sql> rows) {
    List<Sql> parts = new ArrayList<>();
    int first = 0;
    for (Columns table : tables) {
      int end = first + table.parts().size();
      parts.add(
          Sql.of(
              "SELECT unnest(range(%s, %s)) AS position, unnest([%s]) AS value FROM %s",
              Sql.number(first),
              Sql.number(end),
              Sql.list(table.parts(), part -> Sql.of("CAST(%s AS VARCHAR)", OF_ROWS.of(part))),
              rows.apply(table)));
      first = end;
    }
    return Sql.join(" UNION ALL ", parts);
  }

  private static Sql head(Columns columns) {
    return Clauses.as(
        Sql.of("(FROM %s LIMIT %s)", columns.table(), Sql.number(HEAD_ROWS)),
        Sql.name(columns.source().name()));
  }

  private static double number(Value value) {
    return value instanceof Value.Real(double number) ? number : 0;
  }
}
