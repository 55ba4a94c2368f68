package dev.weir.semantic.duckdb;

import static dev.weir.semantic.duckdb.ExpressionSql.OF_ROWS;

import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.sql.Clauses;
import dev.weir.semantic.sql.Scan;
import dev.weir.table.Value;
import java.util.List;
import java.util.stream.IntStream;

/// Counts, over all of a table's rows, what breaks its keys and relationships.
public record Integrity(Session session) {
  private static final int EXAMPLES = 3;

  /// Expressions over one table, such as the parts of a key.
  public record Columns(Plan.Source source, List<Expression> parts) {
    Sql table() {
      return new Scan(source, parts).whole(DuckDbDialect.FILES);
    }

    /// The parts as `k0`, `k1`, …
    private Sql numbered() {
      return Sql.of(
          "(SELECT %s FROM %s)",
          Sql.join(
              ", ",
              Clauses.each(
                  parts.size(),
                  index -> Clauses.as(OF_ROWS.of(parts.get(index)), Clauses.column("k", index)))),
          table());
    }
  }

  /// Of the `values` that a key has, `faultyValues` are at fault, in `faultyRows` of `rows`. Rows
  /// with a NULL in the key count only as `emptyRows`.
  public record Tally(
      long rows,
      long values,
      long faultyRows,
      long faultyValues,
      long emptyRows,
      List<String> examples) {
    public boolean isSound() {
      return faultyRows == 0;
    }

    /// The share of rows that are not at fault; 0 if there are none.
    public double soundShare() {
      return rows == 0 ? 0 : (double) (rows - faultyRows) / rows;
    }
  }

  /// The fault is a value that several rows have.
  public Tally duplicates(Columns key) throws InterruptedException {
    return tally(key, Sql.of("own"), Sql.of("own.n > 1"));
  }

  /// The fault is a value that no row of `target` has.
  public Tally orphans(Columns reference, Columns target) throws InterruptedException {
    Sql matching =
        Clauses.all(
            Clauses.each(
                reference.parts().size(),
                index -> Sql.of("own.k" + index + " = target.k" + index)));
    return tally(
        reference,
        // The semi-join is built on the smaller side, and a target's duplicates do not multiply it.
        Sql.of(
            "own LEFT JOIN (SELECT own.* FROM own SEMI JOIN %s AS target ON %s) AS target ON %s",
            target.numbered(), matching, matching),
        Sql.of("target.n IS NULL"));
  }

  /// Works out each expression on every row, and gives the number of rows on which it is not NULL.
  public List<Long> filled(Columns columns) throws InterruptedException {
    Sql query =
        Sql.of(
            "SELECT %s FROM %s",
            Sql.list(
                columns.parts(),
                part -> Sql.of("count(%s), max(hash(%s))", OF_ROWS.of(part), OF_ROWS.of(part))),
            columns.table());
    List<Value> row = session.query(query, 1).rows().row(0);
    return IntStream.range(0, columns.parts().size())
        .mapToObj(index -> count(row.get(2 * index)))
        .toList();
  }

  public long rows(Plan.Source source) throws InterruptedException {
    return count(
        session
            .query(Sql.of("SELECT count(*) FROM %s", new Columns(source, List.of()).table()), 1)
            .rows()
            .cell(0, 0));
  }

  private Tally tally(Columns key, Sql from, Sql fault) throws InterruptedException {
    List<Sql> parts = Clauses.each(key.parts().size(), index -> Clauses.column("own.k", index));
    Sql query =
        Sql.of(
            """
            WITH own AS (SELECT *, count(*) AS n FROM %s GROUP BY ALL)
            SELECT sum(n) FILTER (filled), count(*) FILTER (filled),
              sum(n) FILTER (filled AND faulty), count(*) FILTER (filled AND faulty), sum(n) FILTER (NOT filled),
              min(CASE WHEN filled AND faulty THEN left(concat_ws(', ', %s), 60) END, %s)
            FROM (SELECT own.*, %s AS filled, %s AS faulty FROM %s) AS own\
            """,
            key.numbered(),
            Sql.join(", ", parts),
            Sql.number(EXAMPLES),
            Clauses.all(parts.stream().map(part -> Sql.of("%s IS NOT NULL", part)).toList()),
            fault,
            from);
    List<Value> row = session.query(query, 1).rows().row(0);
    return new Tally(
        count(row.get(0)),
        count(row.get(1)),
        count(row.get(2)),
        count(row.get(3)),
        count(row.get(4)),
        row.get(5) instanceof Value.Items(List<Value> examples)
            ? examples.stream().map(Value::text).toList()
            : List.of());
  }

  static long count(Value value) {
    return value.isNull() ? 0 : Long.parseLong(value.text());
  }
}
