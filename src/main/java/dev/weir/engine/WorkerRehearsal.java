package dev.weir.engine;

import dev.weir.config.Folders;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;

/// Makes the workers' start-up cache, of classes alone: profiles would keep the compilers busy just
/// when the first call is waiting.
///
/// They have one of their own, as a JVM loads every class in its cache. Run it with nothing but
/// Weir's jar on the class path; the cache is put beside that.
final class WorkerRehearsal {

  private static final String ROWS =
      """
      SELECT i, i::INT, i / 7, (i / 7)::DECIMAL(12, 2), i::HUGEINT, 'row ' || i, i % 2 = 0, NULL::INT,
        DATE '2025-01-01' + i::INT, TIMESTAMP '2025-01-01 12:00:00', now()
      FROM range(?) t(i)
      """;

  private WorkerRehearsal() {}

  /// With a folder as its argument, it is the JVM that is recorded.
  static void main(String[] arguments) throws Exception {
    if (arguments.length == 1) {
      rehearse(Path.of(arguments[0]));
      return;
    }
    Path folder = Files.createTempDirectory("weir-rehearsal-");
    try {
      // Workers that start meanwhile must not find half a cache.
      Path next = WorkerJvm.cache().resolveSibling("next-worker.aot");
      if (new ProcessBuilder(WorkerJvm.recording(WorkerRehearsal.class, folder, next))
              .inheritIO()
              .start()
              .waitFor()
          == 0) {
        Files.move(next, WorkerJvm.cache(), StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      Folders.delete(folder);
    }
  }

  private static void rehearse(Path folder) throws Exception {
    // Confining this process would keep it from writing the cache.
    long _ = Landlock.version();
    Request.Budget budget = Workload.BUILD.budget(1L << 30, 2);
    ByteArrayOutputStream requests = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(requests);
    Wire.write(
        out, new Request.Open(0, List.of(), List.of(), folder.toString(), 1L << 28, 1L << 28, 1));
    Sql feed =
        RowFeed.write(
            RowStream.of(
                new Rows(
                    List.of(new Column("n", "BIGINT"), new Column("text", "VARCHAR")),
                    Collections.nCopies(100, List.of(Value.of(1), Value.of("one"))))),
            folder);
    Wire.write(out, new Request.Run(0, Sql.of("CREATE TABLE fed AS FROM %s", feed), 0, 0, budget));
    for (Sql rows : List.of(new Sql(ROWS, List.of(Value.of(2000))), Sql.of("FROM fed"))) {
      Wire.write(out, new Request.RunWhole(0, rows, Session.Expected.MANY_ROWS, 1L << 28, budget));
    }
    Wire.write(out, new Request.Run(0, Sql.of("FROM fed LIMIT 20"), 10, 1L << 20, budget));
    Wire.write(out, new Request.Close(0));

    ValueCodec.Streamed in =
        new ValueCodec.Streamed(new ByteArrayInputStream(requests.toByteArray()));
    WorkerMain worker = new WorkerMain(OutputStream.nullOutputStream());
    while (in.available() > 0) {
      Reply reply = worker.answer(Wire.readRequest(in));
      if (reply instanceof Reply.Failed failed) {
        System.err.println(failed.message());
      }
      worker.send(reply);
    }
  }
}
