package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.access.audit.Attempt;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Door;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/// A command that works on an open [Weir]. To fail, it throws a [Refusal].
///
/// Ctrl-C and SIGTERM interrupt [#run], and Weir is closed before the process ends.
abstract class WeirCommand implements Callable<Integer> {
  private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(3);

  @Spec private @Nullable CommandSpec spec;

  abstract void run(Weir weir) throws IOException, InterruptedException;

  /// The things that the command changes, for the audit trail. One that names none leaves no
  /// record.
  Map<String, String> changes() {
    return Map.of();
  }

  /// How long the command may go on once it is told to stop.
  Duration timeToFinish(Settings settings) {
    return Duration.ZERO;
  }

  /// To most commands, a missing folder can only be a slip.
  boolean needsWorkspace() {
    return true;
  }

  /// The folder that `-w` names, or else the current one.
  Workspace workspace() {
    Workspace workspace = SharedFlags.workspace(spec());
    if (needsWorkspace() && !Files.isDirectory(workspace.root())) {
      throw Refusal.of(CommonCode.NOT_FOUND, "There is no workspace folder %s.", workspace.root())
          .next("Check the path after -w, or make the folder.");
    }
    return workspace;
  }

  @FunctionalInterface
  interface Work<T> {
    T run(Call call) throws IOException, InterruptedException;
  }

  /// Works as the owner, under a [Meter].
  final <T> T metered(String activity, Work<T> work) throws IOException, InterruptedException {
    try (Meter meter = Meter.start(err(), activity)) {
      return work.run(meter.call());
    }
  }

  final CommandSpec spec() {
    return requireNonNull(spec);
  }

  final PrintWriter out() {
    return spec().commandLine().getOut();
  }

  final PrintWriter err() {
    return spec().commandLine().getErr();
  }

  @Override
  public final Integer call() throws IOException, InterruptedException {
    Workspace workspace = workspace();
    Settings settings =
        Settings.read(
            Weir.declaredSettings(), SharedFlags.settings(spec()), System.getenv(), workspace);
    CountDownLatch closed = new CountDownLatch(1);
    try (Weir weir = new Weir(workspace, settings)) {
      Thread command = Thread.currentThread();
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> stop(command, weir, closed), "shutdown"));
      return runOnRecord(weir);
    } finally {
      closed.countDown();
    }
  }

  private int runOnRecord(Weir weir) throws IOException, InterruptedException {
    Attempt attempt = new Attempt(Door.COMMAND_LINE.label(), spec().qualifiedName());
    try {
      return attempt.run(
          () -> {
            run(weir);
            return ExitCode.OK;
          });
    } finally {
      if (!changes().isEmpty()) {
        weir.audit().record(attempt.ended(Caller.OWNER, changes(), OptionalLong.empty()));
      }
    }
  }

  private void stop(Thread command, Weir weir, CountDownLatch closed) {
    if (closed.getCount() == 0) {
      return;
    }
    command.interrupt();
    try {
      if (!closed.await(
          TIME_TO_UNWIND.plus(timeToFinish(weir.settings())).toMillis(), TimeUnit.MILLISECONDS)) {
        weir.close();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
