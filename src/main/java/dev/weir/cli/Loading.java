package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import dev.weir.config.Folders;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.Loader;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// What the commands that load share: a place to work, a meter, and a report in which one table's
/// failure does not stop the others.
final class Loading implements AutoCloseable {
  @FunctionalInterface
  interface Step {
    void run(Loader loader, Call call) throws IOException, InterruptedException;
  }

  private final PrintWriter out;
  private final PrintWriter err;
  private final Path state;
  private final TempFolder aside;
  private final Loader loader;
  private final List<String> failed = new ArrayList<>();
  private Meter meter;
  private int done;

  /// Works beside the warehouse, as the system's temporary folder may be in memory or on another
  /// disk.
  Loading(Weir weir, PrintWriter out, PrintWriter err) throws IOException {
    this.out = out;
    this.err = err;
    Files.createDirectories(weir.workspace().root());
    state = Folders.createPrivate(weir.workspace().state());
    aside = new TempFolder(state);
    aside.clearLeftovers();
    loader = new Loader(weir.lakehouse(), aside);
    meter = new Meter(err);
  }

  void run(Step step) throws IOException, InterruptedException {
    meter = new Meter(err);
    try {
      step.run(loader, new Call(Caller.OWNER, meter));
      done++;
    } finally {
      meter.clear();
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
    meter.clear();
    out.println(TextTable.printable(line));
  }

  void showColumns(Loader.Loaded loaded) {
    out.println();
    out.print(
        TextTable.of(
            List.of("column", "type"),
            loaded.schema().columns().stream()
                .map(column -> List.of(column.name(), column.type().toString()))
                .toList()));
    if (!loaded.notes().isEmpty()) {
      out.println(
          loaded.notes().stream().map(TextTable::printable).collect(joining("\n", "\n", "")));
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

  /// One line that is redrawn in place, and only on a terminal.
  private static final class Meter implements Progress {
    private static final int WIDTH = 25;

    private final PrintWriter terminal;
    private final boolean isShown =
        Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    private int percent = -1;

    Meter(PrintWriter terminal) {
      this.terminal = terminal;
    }

    @Override
    public synchronized void report(double fraction) {
      int now = Math.clamp((int) (fraction * 100), 0, 99);
      if (isShown && now > percent) {
        percent = now;
        int filled = now * WIDTH / 100;
        terminal.print(
            "\rLoading [" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + now + "%");
        terminal.flush();
      }
    }

    synchronized void clear() {
      if (percent >= 0) {
        terminal.print("\r" + " ".repeat(2 * WIDTH) + "\r");
        terminal.flush();
        percent = -1;
      }
    }
  }
}
