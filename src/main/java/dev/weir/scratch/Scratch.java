package dev.weir.scratch;

import dev.weir.config.Settings;
import dev.weir.config.TempFolder;
import dev.weir.engine.Engine;
import dev.weir.engine.Result;
import dev.weir.engine.RowStream;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Sql;
import dev.weir.store.Store;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/// Gives every answer a handle, and lets other toolsets read one back. Keeping a result takes no
/// slot and no worker.
public final class Scratch {
  private final Spaces spaces;
  private final Engine engine;

  public Scratch(
      Settings settings,
      Store store,
      Optional<Shelf> shelf,
      Engine engine,
      TempFolder temp,
      InstantSource clock) {
    this.spaces = new Spaces(Quota.of(settings), store, shelf, temp, clock);
    this.engine = engine;
  }

  /// Keeps a table whose column names differ in more than letter case, and returns its handle.
  public String keep(Call call, Table table, Origin origin) {
    call.tally().gave(table.rowCount());
    return add(call, new Content.Held(table), origin);
  }

  /// As [#keep], for a table that is given out again and again, and whose handle is an extra. The
  /// caller holds it once, so repeating a call pushes out nothing. Empty if it is over the quota.
  public Optional<String> share(Call call, Table table, Origin origin) {
    call.tally().gave(table.rowCount());
    Space space = spaces.of(call.caller());
    return space
        .handleOf(table, origin)
        .or(
            () ->
                table.bytes() > space.quota().memory()
                    ? Optional.empty()
                    : Optional.of(keep(call, table, origin)));
  }

  /// Keeps all the rows of `query`, of which `result` has the first. Unless those are all, the
  /// query is kept instead, and is run only if the handle is used. So it must read fixed files, and
  /// no clock. Among replicas it is run at once, as it names this one's copies of the files.
  public String keep(Call call, Result result, Sandbox sandbox, Supplier<Sql> query, Origin origin)
      throws IOException, InterruptedException {
    return keepPending(call, result, sandbox, () -> new Pending.Local(query.get()), origin);
  }

  /// The same, where another engine gives `all` the rows, to the call that uses the handle.
  public String keep(Call call, Result result, Function<Call, RowStream> all, Origin origin)
      throws IOException, InterruptedException {
    return keepPending(call, result, Sandbox.EMPTY, () -> new Pending.Remote(all), origin);
  }

  private String keepPending(
      Call call, Result result, Sandbox sandbox, Supplier<Pending> all, Origin origin)
      throws IOException, InterruptedException {
    call.tally().gave(result.rows().rowCount());
    if (Results.fitsMemory(result)) {
      return add(call, new Content.Held(result.rows()), origin);
    }
    String handle =
        add(call, new Content.Planned(sandbox, all.get(), result.rows().columns()), origin);
    Runner runner = runner(call, SqlAdditions.NONE);
    try {
      return runner.space().isShared()
          ? runner.over(runner.wholeOf(handle), (_, _) -> handle)
          : handle;
    } catch (Refusal refusal) {
      // As on a single server, the answer stands, and only a use of its handle is refused.
      if (refusal.code() == ScratchCode.QUOTA_EXCEEDED) {
        return handle;
      }
      throw refusal;
    }
  }

  /// Keeps a table, and gives the answer that shows its head.
  public TableAnswer answer(
      Call call, Table table, Origin origin, Optional<Integer> limit, List<String> warnings) {
    return answer(call, table, table, origin, limit, warnings);
  }

  /// The same, where the answer shows only some of the kept table's columns: those of `shown`.
  public TableAnswer answer(
      Call call,
      Table kept,
      Table shown,
      Origin origin,
      Optional<Integer> limit,
      List<String> warnings) {
    return TableAnswer.of(keep(call, kept, origin), shown, kept.rowCount(), limit, warnings);
  }

  /// Refuses, with the estimate, a table of this many [Table#bytes] that could not be kept. Call it
  /// before the work.
  public void requireRoom(Call call, long bytes) {
    spaces.of(call.caller()).quota().requireMemory(bytes);
  }

  /// A scratch table with the grants it rests on, which belong in the [Origin] of anything made
  /// from it.
  public record Read(Table table, Set<Grant> grants) {}

  /// All of one of the caller's tables or views. It may take a slot, so call it while holding none.
  public Read read(Call call, String name, SqlAdditions additions)
      throws IOException, InterruptedException {
    Runner runner = runner(call, additions);
    Set<Grant> grants = Inputs.of(runner.wholeOf(name), runner.space()).grants();
    List<Table> pages = new ArrayList<>();
    AtomicLong bytes = new AtomicLong();
    runner.readPages(
        name,
        page -> {
          requireRoom(call, bytes.addAndGet(page.bytes()));
          pages.add(page);
        });
    Table first = pages.getFirst();
    return new Read(
        pages.size() == 1
            ? first
            : new Rows(
                first.columns(),
                pages.stream().flatMap(page -> page.head(Integer.MAX_VALUE).stream()).toList()),
        grants);
  }

  Runner runner(Call call, SqlAdditions additions) {
    return new Runner(call, spaces.of(call.caller()), engine, additions);
  }

  private String add(Call call, Content content, Origin origin) {
    return spaces.of(call.caller()).addHandle(content, origin).name().spelling();
  }
}
