package dev.weir.semantic.duckdb;

import dev.weir.engine.Result;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.semantic.sql.Dialect;
import dev.weir.semantic.sql.Prober;
import dev.weir.table.Value;

/// Finds out about the data in one session.
record Probes(Session session) implements Prober {
  @Override
  public Dialect dialect() {
    return DuckDbDialect.FILES;
  }

  @Override
  public Result query(Sql sql, int mostRows, long mostBytes) throws InterruptedException {
    return session.query(sql, mostRows, mostBytes);
  }

  @Override
  public Result nearest(Sql spellings, String text, int limit) throws InterruptedException {
    Sql wanted = Sql.of("CAST(%s AS VARCHAR)", Sql.bound(Value.of(text)));
    return session.query(
        Sql.of(
            "FROM (%s) ORDER BY spelling = %s DESC,"
                + " jaro_winkler_similarity(lower(strip_accents(spelling)),"
                + " lower(strip_accents(%s))) DESC, spelling LIMIT %s",
            spellings, wanted, wanted, Sql.number(limit)),
        limit);
  }
}
