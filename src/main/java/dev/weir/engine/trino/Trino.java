package dev.weir.engine.trino;

import dev.weir.engine.Result;
import dev.weir.engine.RowStream;
import dev.weir.engine.Slots;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// One Trino cluster. Each query holds a slot, runs in UTC, and names its caller. Weir has checked
/// that caller's rights: Trino sees only the service account.
public final class Trino {
  private static final long MOST_RESULT_BYTES = 32L << 20;

  public record Account(URI coordinator, String user, Optional<String> password) {
    @Override
    public String toString() {
      return user + " at " + coordinator;
    }
  }

  private final Account account;
  private final Slots slots;
  private final Duration timeout;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /// `timeout` is how long Trino may take over one request, not over a query.
  public Trino(Account account, Slots slots, Duration timeout) {
    this.account = account;
    this.slots = slots;
    this.timeout = timeout;
  }

  /// Reads up to `mostRows` rows: fewer, with [Result#hasMore], if they would pass 32 MB.
  public Result query(Call call, Sql sql, int mostRows) throws InterruptedException {
    return query(call, sql, mostRows, MOST_RESULT_BYTES);
  }

  public Result query(Call call, Sql sql, int mostRows, long mostBytes)
      throws InterruptedException {
    try (Slots.Slot _ = slots.take(Workload.QUERY);
        Execution execution = start(call, sql)) {
      List<List<Value>> rows = new ArrayList<>();
      long bytes = 0;
      for (List<Value> row = execution.nextRow(); row != null; row = execution.nextRow()) {
        bytes += Rows.bytes(row);
        if (rows.size() == mostRows || bytes > mostBytes) {
          execution.finishIfBrief();
          return new Result(new Rows(execution.columns(), rows), true);
        }
        rows.add(row);
      }
      return new Result(new Rows(execution.columns(), rows), false);
    }
  }

  /// All the rows of a query, which starts when they are read.
  public RowStream stream(Call call, Sql sql) {
    return sink -> {
      try (Slots.Slot _ = slots.take(Workload.QUERY);
          Execution execution = start(call, sql)) {
        for (List<Value> row = execution.nextRow(); row != null; row = execution.nextRow()) {
          sink.accept(row);
        }
        return execution.columns();
      }
    };
  }

  private Execution start(Call call, Sql sql) throws InterruptedException {
    return new Execution(
        new Exchange(http, account, call.caller(), timeout), statement(sql), call.progress());
  }

  /// The protocol has no place for values but `USING`, where Trino's own drivers put them too.
  private static String statement(Sql sql) {
    return sql.parameters().isEmpty()
        ? sql.text()
        : Sql.of(
                "EXECUTE IMMEDIATE %s USING %s",
                Sql.literal(sql.text()), Sql.list(sql.parameters(), TrinoValues::literal))
            .text();
  }
}
