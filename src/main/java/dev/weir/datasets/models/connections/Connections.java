package dev.weir.datasets.models.connections;

import dev.weir.engine.RowStream;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/// Reads outside databases. Each query is read-only, and is stopped in its database when the caller
/// is interrupted or its time is up.
public final class Connections implements AutoCloseable {
  private final Pool pool = new Pool();

  /// What a query may take.
  public record Limits(Duration time, long bytes) {
    public static final Limits NONE = new Limits(Duration.ofNanos(Long.MAX_VALUE), Long.MAX_VALUE);
  }

  /// The query runs when the stream is drained, which throws a [StatementFailure] if the database
  /// rejects it.
  public RowStream rows(Database.Outside database, Sql query, Limits limits) {
    return sink ->
        new Fetch(pool, database, query)
            .await(
                limits.time(),
                results -> JdbcRows.drain(results, database.dialect(), sink, limits.bytes()));
  }

  /// A table's columns, with the types that it declares, as DuckDB spells them.
  public List<Column> columns(Database.Outside database, String table)
      throws IOException, InterruptedException {
    Sql query = Sql.of("SELECT * FROM %s WHERE 1 = 0", Sql.of(table));
    return new Fetch(pool, database, query)
        .await(Limits.NONE.time(), results -> JdbcRows.declared(results, database.dialect()));
  }

  @Override
  public void close() {
    pool.close();
  }
}
