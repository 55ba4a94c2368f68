package dev.weir.scratch;

import dev.weir.engine.RowStream;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Rows;
import dev.weir.tool.Call;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/// Rows that are yet to be worked out.
sealed interface Pending {
  /// Gives them as a relation of the session.
  Sql in(Session session, Call call, Quota quota) throws IOException, InterruptedException;

  /// A query over fixed data files.
  record Local(Sql query) implements Pending {
    @Override
    public Sql in(Session session, Call call, Quota quota) {
      return Sql.of("(%s)", query);
    }
  }

  /// What another engine gives, the same whenever it is asked.
  record Remote(Function<Call, RowStream> rows) implements Pending {
    @Override
    public Sql in(Session session, Call call, Quota quota)
        throws IOException, InterruptedException {
      AtomicLong bytes = new AtomicLong();
      RowStream bounded =
          sink ->
              rows.apply(call)
                  .drainTo(
                      row -> {
                        quota.requireDisk(bytes.addAndGet(Rows.bytes(row)));
                        sink.accept(row);
                      });
      session.discardInstance();
      session.executeOver(bounded, feed -> Sql.of("CREATE TEMP TABLE fetched AS FROM %s", feed));
      return Sql.of("fetched");
    }
  }
}
