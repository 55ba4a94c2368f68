package dev.weir.cli;

import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Progress;
import java.io.Console;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;

/// Shows that long work goes on, in one line that is redrawn in place: how far it is, or else how
/// long it has taken.
final class Meter implements Progress, AutoCloseable {
  private static final int WIDTH = 25;
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration TICK = Duration.ofMillis(200);

  private final PrintWriter terminal;
  private final String activity;
  private final long start = System.nanoTime();
  private int percent = -1;
  private int shownLength;
  private boolean isClosed;

  private Meter(PrintWriter terminal, String activity) {
    this.terminal = terminal;
    this.activity = activity;
  }

  /// It shows nothing in the first second, nor anywhere but on a terminal.
  static Meter start(PrintWriter terminal, String activity) {
    Meter meter = new Meter(terminal, activity);
    Thread.ofPlatform().name("meter").daemon().start(meter::run);
    return meter;
  }

  /// The owner's call, whose progress this shows.
  Call call() {
    return new Call(Caller.OWNER, this);
  }

  @Override
  public synchronized void report(double fraction) {
    percent = Math.max(percent, Math.clamp((int) (fraction * 100), 0, 99));
  }

  private void run() {
    try {
      Thread.sleep(PATIENCE);
      boolean isSeen = isTerminal();
      while (isSeen && draw()) {
        Thread.sleep(TICK);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /// The launcher knows about standard error. Java can tell only that neither input nor output is
  /// redirected.
  private static boolean isTerminal() {
    return Optional.ofNullable(System.getProperty("weir.terminal"))
        .map(Boolean::parseBoolean)
        .orElseGet(
            () -> Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent());
  }

  private synchronized boolean draw() {
    if (!isClosed) {
      int filled = percent * WIDTH / 100;
      String bar =
          percent < 0
              ? ""
              : " [" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + percent + "%";
      String line =
          activity + bar + " " + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s";
      shownLength = line.length();
      terminal.print("\r" + line);
      terminal.flush();
    }
    return !isClosed;
  }

  @Override
  public synchronized void close() {
    if (!isClosed && shownLength > 0) {
      terminal.print("\r" + " ".repeat(shownLength) + "\r");
      terminal.flush();
    }
    isClosed = true;
  }
}
