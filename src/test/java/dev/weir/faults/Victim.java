package dev.weir.faults;

import static dev.weir.faults.SystemCall.Effect.MAKE_FOLDER;
import static dev.weir.faults.SystemCall.Effect.REMOVE;
import static dev.weir.faults.SystemCall.Effect.RENAME;
import static dev.weir.faults.SystemCall.Effect.SYNC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.testing.WeirProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/// A real Weir process that is given one request, and is killed with SIGKILL at a chosen step of
/// its work on the disk. So no kill is spent on the JVM's start. `strace` tells the steps, and
/// holds each up a little, so that the kill comes before the next.
final class Victim {
  enum Fate {
    /// Killed before it answered.
    INTERRUPTED,
    /// A server that was killed once it had answered.
    ACKNOWLEDGED,
    /// A command that ended before the kill.
    SPARED
  }

  private static final int KILLED = 128 + 9;
  private static final List<String> SLOWLY =
      List.of(
          "--inject=pwrite64,"
              + SystemCall.namesOf(MAKE_FOLDER, SYNC, RENAME, REMOVE)
              + ":delay_enter=3ms");

  @FunctionalInterface
  private interface Exchange {
    void run() throws IOException, InterruptedException;
  }

  private final Site site;
  private final int fatalStep;
  private final Path pipe;
  private final CompletableFuture<ProcessHandle> process = new CompletableFuture<>();
  private volatile boolean isAtWork;
  private volatile boolean isKilled;

  private Victim(Site site, int fatalStep) {
    this.site = site;
    this.fatalStep = fatalStep;
    pipe = site.aside.resolve("trace");
  }

  /// Returns once the process and all of its workers have ended, as only then the trace ends.
  static Fate kill(Site site, Request request, int fatalStep)
      throws IOException, InterruptedException, ExecutionException {
    Victim victim = new Victim(site, fatalStep);
    assertThat(new ProcessBuilder("mkfifo", victim.pipe.toString()).start().waitFor()).isZero();
    FutureTask<Steps> watch = new FutureTask<>(victim::watch);
    Thread.ofPlatform().daemon().start(watch);
    Fate fate;
    try {
      fate = victim.serve(request);
    } finally {
      victim.process.thenAccept(ProcessHandle::destroyForcibly).getNow(null);
    }
    watch.get();
    Files.delete(victim.pipe);
    return fate;
  }

  private Fate serve(Request request) throws IOException, InterruptedException {
    return switch (request) {
      case Request.Command command -> {
        isAtWork = true;
        WeirProcess.Finished run = WeirProcess.finish(traced(command));
        assertThat(run.status()).as(run.err()).isIn(0, KILLED);
        yield run.status() == 0 ? Fate.SPARED : Fate.INTERRUPTED;
      }
      case Request.ToolCall call -> {
        try (Client client = Client.overHttp(startServer(), site.key, Era.STATELESS)) {
          yield during(() -> client.answer(call.tool(), call.arguments()));
        }
      }
      case Request.CatalogCall call -> {
        URI server = startServer();
        yield during(() -> assertThat(call.send(server, site.key)).isEmpty());
      }
      case Request.Export export -> {
        try (Client client =
            Client.overStdio(traced(new Request.Command("stdio")), Era.HANDSHAKE)) {
          yield during(
              () -> {
                for (Request.ToolCall call : export.calls()) {
                  client.answer(call.tool(), call.arguments());
                }
              });
        }
      }
    };
  }

  private Fate during(Exchange exchange) throws IOException, InterruptedException {
    isAtWork = true;
    try {
      exchange.run();
      kill();
      return Fate.ACKNOWLEDGED;
    } catch (IOException e) {
      if (!isKilled) {
        throw e;
      }
      return Fate.INTERRUPTED;
    }
  }

  private URI startServer() throws IOException {
    Process server =
        traced(new Request.Command("serve", "--port", 0))
            .redirectError(site.aside.resolve("server.log").toFile())
            .start();
    return URI.create(server.inputReader(UTF_8).readLine().replace("Weir serves MCP at ", ""));
  }

  /// Without the launcher, a JVM unpacks SQLite's library into its temporary folder.
  private ProcessBuilder traced(Request.Command command) {
    List<String> weir = new ArrayList<>(WeirProcess.command(site.wordsOf(command)));
    weir.addAll(1, List.of("-Dorg.sqlite.tmpdir=" + site.aside, "-XX:-UsePerfData"));
    return new ProcessBuilder(SystemCall.tracing(pipe, SLOWLY, weir));
  }

  private Steps watch() throws IOException {
    Steps steps = new Steps(site.disk);
    try (BufferedReader trace = Files.newBufferedReader(pipe)) {
      long id = Long.parseLong(trace.readLine().replaceFirst("\\D.*", ""));
      process.complete(ProcessHandle.of(id).orElseThrow());
      for (String line = trace.readLine(); line != null; line = trace.readLine()) {
        if (isAtWork) {
          SystemCall.parse(line).ifPresent(steps::follow);
        }
        if (steps.count() == fatalStep) {
          kill();
        }
      }
    }
    return steps;
  }

  private void kill() {
    isKilled = true;
    process.join().destroyForcibly();
  }
}
