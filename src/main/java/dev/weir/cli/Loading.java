package dev.weir.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.config.Folders;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.TableName;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What the commands that load share: a place to work, a meter, and a report in which one table's
/// failure does not stop the others.
final class Loading implements AutoCloseable {
  @FunctionalInterface
  interface Step {
    void run(Loader loader, Call call) throws IOException, InterruptedException;
  }

  /// What became of one table.
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  record Change(
      String action,
      String database,
      String table,
      Optional<Long> rows,
      Map<String, String> columns,
      List<String> notes) {
    static Change loaded(String database, TableName table, Loader.Loaded loaded) {
      Map<String, String> columns = new LinkedHashMap<>();
      loaded
          .schema()
          .columns()
          .forEach(column -> columns.put(column.name(), column.type().toString()));
      return new Change(
          "loaded", database, table.dotted(), Optional.of(loaded.rows()), columns, loaded.notes());
    }

    static Change of(String action, String database, TableName table) {
      return new Change(action, database, table.dotted(), Optional.empty(), Map.of(), List.of());
    }
  }

  private final Output output;
  private final PrintWriter err;
  private final Path state;
  private final TempFolder aside;
  private final Loader loader;
  private final List<String> failed = new ArrayList<>();
  private @Nullable Meter meter;
  private int done;

  /// Works beside the warehouse, as the system's temporary folder may be in memory or on another
  /// disk.
  Loading(Weir weir, Output output, PrintWriter err) throws IOException {
    this.output = output;
    this.err = err;
    Files.createDirectories(weir.workspace().root());
    state = Folders.createPrivate(weir.workspace().state());
    aside = new TempFolder(state);
    aside.clearLeftovers();
    loader = new Loader(weir.lakehouse(), aside);
  }

  void run(Step step) throws IOException, InterruptedException {
    try (Meter started = Meter.start(err, "Loading")) {
      meter = started;
      step.run(loader, started.call());
      done++;
    }
  }

  /// Reports a failure under `label`, and goes on.
  void attempt(String label, Step step) throws InterruptedException {
    try {
      run(step);
    } catch (Refusal | IOException | UncheckedIOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      fail(label, e);
    }
  }

  void fail(String label, Exception cause) {
    failed.add(label);
    StringWriter reason = new StringWriter();
    Failures.report(cause, new PrintWriter(reason));
    err.print(
        "weir: "
            + TextTable.printable(label)
            + ":"
            + reason.toString().substring("weir:".length()));
    err.flush();
  }

  void say(String line) {
    stopMeter();
    output.remark(line);
  }

  /// Tells what became of a table, in `words` unless JSON is wanted.
  void tell(Change change, String words) {
    stopMeter();
    output.report(change, TextTable.printable(words) + "\n");
  }

  private void stopMeter() {
    if (meter != null) {
      meter.close();
    }
  }

  void showColumns(Loader.Loaded loaded) {
    say("");
    TextTable.of(
            List.of("column", "type"),
            loaded.schema().columns().stream()
                .map(column -> List.of(column.name(), column.type().toString()))
                .toList())
        .lines()
        .forEach(this::say);
    if (!loaded.notes().isEmpty()) {
      say("");
      loaded.notes().forEach(this::say);
    }
  }

  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /// `verb` is what did not happen, such as "loaded".
  void requireNoFailures(String verb) {
    if (!failed.isEmpty()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "%d of %d could not be %s, and %s left as before: %s.",
          failed.size(),
          failed.size() + done,
          verb,
          failed.size() == 1 ? "was" : "were",
          String.join("; ", failed));
    }
  }

  @Override
  public void close() {
    aside.close();
    // This removes only an empty folder, which a failed first load leaves.
    boolean _ = state.toFile().delete();
  }
}
