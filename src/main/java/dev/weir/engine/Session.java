package dev.weir.engine;

import dev.weir.table.Table;
import dev.weir.tool.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// One call's use of a DuckDB instance. A statement that DuckDB rejects throws a [QueryFailure].
public final class Session implements AutoCloseable {
  /// What a result may take in a worker's heap.
  private static final long MOST_RESULT_BYTES = 32L << 20;

  /// Chooses how a result is read, and changes nothing in it. The way that is quickest for many
  /// rows takes half a millisecond longer to begin.
  public enum Expected {
    FEW_ROWS,
    MANY_ROWS
  }

  private final Worker worker;
  private final Instances.Instance instance;
  private final Request.Budget budget;
  private final long mostWholeBytes;
  private final Progress progress;
  private final Runnable release;
  private final List<RemoteFile.Held> held = new ArrayList<>();

  Session(
      Worker worker,
      Instances.Instance instance,
      Request.Budget budget,
      long mostWholeBytes,
      Progress progress,
      Runnable release) {
    this.worker = worker;
    this.instance = instance;
    this.budget = budget;
    this.mostWholeBytes = mostWholeBytes;
    this.progress = progress;
    this.release = release;
  }

  /// Reads up to `mostRows` rows: fewer, with [Result#hasMore], if they would pass 32 MB. DuckDB
  /// works out the whole result first, so give a large one a `LIMIT` of one more.
  public Result query(Sql sql, int mostRows) throws InterruptedException {
    return query(sql, mostRows, MOST_RESULT_BYTES);
  }

  public Result query(Sql sql, int mostRows, long mostBytes) throws InterruptedException {
    return run(sql, new Request.Run(instance.id(), sql, mostRows, mostBytes, budget), progress);
  }

  /// All the rows of a query, up to the memory of one query. A large result is kept off the heap,
  /// and is read fastest by [Table#row].
  public Table whole(Sql sql, Expected expected) throws IOException, InterruptedException {
    Result result =
        run(
            sql,
            new Request.RunWhole(instance.id(), sql, expected, mostWholeBytes, budget),
            progress);
    return result.hasMore()
        ? new PackedTable(result.rows().columns(), worker.folderOf(instance))
        : result.rows();
  }

  public void execute(Sql sql) throws InterruptedException {
    Result _ = query(sql, 0);
  }

  /// Runs a statement, and `check` ten times a second while it lasts. If that throws, the statement
  /// is stopped.
  public void execute(Sql sql, Runnable check) throws InterruptedException {
    Result _ =
        run(
            sql,
            new Request.Run(instance.id(), sql, 0, 0, budget),
            fraction -> {
              check.run();
              progress.report(fraction);
            });
  }

  /// Runs a statement that reads `table`, which the server holds. It is given the table as a
  /// subquery.
  public void executeOver(Table table, UnaryOperator<Sql> statement)
      throws IOException, InterruptedException {
    executeOver(RowStream.of(table), statement);
  }

  public void executeOver(RowStream rows, UnaryOperator<Sql> statement)
      throws IOException, InterruptedException {
    Path folder = worker.folderOf(instance);
    try {
      execute(statement.apply(RowFeed.write(rows, folder)));
    } finally {
      RowFeed.clear(folder);
    }
  }

  /// Sets a fixture up, unless this version of it is there. A set-up that fails must leave nothing.
  public void ensure(Fixture fixture, Fixture.SetUp setUp)
      throws IOException, InterruptedException {
    Fixture present = instance.fixture(fixture.name());
    if (present == null || !present.version().equals(fixture.version())) {
      if (present != null) {
        execute(present.undo());
        instance.forget(present);
      }
      setUp.run();
    }
    instance.remember(fixture);
  }

  public void install(Class<? extends Extension> extension) throws InterruptedException {
    if (!instance.extensions().contains(extension)) {
      worker.ask(new Request.Install(instance.id(), extension.getName()), progress);
      instance.extensions().add(extension);
    }
  }

  /// What has been set up in this instance, by a key of the caller's, with the statement that
  /// undoes it. The next session in the same sandbox finds this as it was left, or empty.
  public Map<Long, Sql> installed() {
    return instance.installed();
  }

  /// Has the instance closed after this session, with all that was set up in it.
  public void discardInstance() {
    instance.spoil();
  }

  /// Keeps a query's remote files in place until the session ends. A view of it needs that, as a
  /// statement that names the view does not know them.
  public void holdFilesOf(Sql query) throws InterruptedException {
    held.add(RemoteFile.hold(query.remoteFiles()));
  }

  private Result run(Sql sql, Request request, Progress watcher) throws InterruptedException {
    try (RemoteFile.Held _ = RemoteFile.hold(sql.remoteFiles())) {
      return worker.ask(request, watcher);
    }
  }

  @Override
  public void close() {
    held.forEach(RemoteFile.Held::close);
    release.run();
  }
}
