package dev.weir.semantic.sql;

import dev.weir.engine.Result;
import dev.weir.engine.Sql;
import java.io.IOException;

/// Runs the small queries that find out about the data, around a plan's own.
public interface Prober {
  Dialect dialect();

  Result query(Sql sql, int mostRows, long mostBytes) throws IOException, InterruptedException;

  /// The texts of `spellings`, a query for the column `spelling`, that are most like `text`. That
  /// comes first if it is among them.
  Result nearest(Sql spellings, String text, int limit) throws IOException, InterruptedException;
}
