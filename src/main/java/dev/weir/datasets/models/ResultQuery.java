package dev.weir.datasets.models;

import com.google.common.collect.Lists;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.Fixture;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.RowStream;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.Deadline;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Runs a caller's `sql_query` in an instance that can open no file and holds one table: the
/// result. That stays there, as the next query is likely to be over it too.
final class ResultQuery {
  private static final int WORTH_COMPRESSING = 20_000;
  private static final Sandbox SANDBOX = new Sandbox(List.of(), List.of(), "results");

  /// Tells a table from an equal one at no cost, and does not keep it alive.
  private static final class Identity extends WeakReference<Table> {
    Identity(Table table) {
      super(table);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Identity identity && refersTo(identity.get());
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  private ResultQuery() {}

  static Table run(ModelRuntime runtime, Call call, Table result, String query, Duration limit)
      throws IOException, InterruptedException {
    List<Column> columns =
        Stream.concat(Stream.of(Unnumbered.ROW_NUMBER), result.columns().stream()).toList();
    try (Session session = runtime.engine().open(call, SANDBOX, Workload.SCRATCH)) {
      Sql sql = runtime.polars().translate(session, query, columns);
      session.ensure(
          new Fixture(
              "result",
              new Identity(result),
              Sql.of("USE memory; DETACH stored"),
              Fixture.Tenure.UNTIL_REPLACED),
          () -> store(session, result, columns));
      return Unnumbered.of(within(limit, session, sql));
    }
  }

  /// Compressing a large result halves the time of each query that groups it by a text.
  private static void store(Session session, Table result, List<Column> columns)
      throws IOException, InterruptedException {
    try {
      session.execute(Sql.of("ATTACH ':memory:' AS stored (COMPRESS); USE stored"));
      session.executeOver(
          numbered(result, columns), rows -> Sql.of("CREATE TABLE result AS FROM %s", rows));
      if (result.rowCount() >= WORTH_COMPRESSING) {
        session.execute(Sql.of("CHECKPOINT stored"));
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      session.discardInstance();
      throw e;
    }
  }

  private static RowStream numbered(Table result, List<Column> columns) {
    return sink -> {
      AtomicLong number = new AtomicLong();
      List<Column> _ =
          RowStream.of(result)
              .drainTo(
                  row ->
                      sink.accept(
                          Lists.asList(
                              Value.of(number.incrementAndGet()), row.toArray(Value[]::new))));
      return columns;
    };
  }

  /// Waiting for a slot and carrying the result to it are not the caller's doing, and do not count.
  private static Table within(Duration limit, Session session, Sql sql)
      throws IOException, InterruptedException {
    try (Deadline deadline = new Deadline(limit)) {
      try {
        return session.whole(sql, Session.Expected.FEW_ROWS);
      } catch (QueryFailure e) {
        throw Failures.ofOwnSql(e);
      } catch (IOException | InterruptedException e) {
        if (!deadline.hasPassed()) {
          throw e;
        }
        throw Refusal.of(
                DatasetCode.INVALID_SQL_QUERY,
                "The SQL query timed out after %s s.",
                limit.toMillis() / 1000.0)
            .next("Simplify it, or narrow the parameters.");
      }
    }
  }
}
