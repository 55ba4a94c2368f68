package dev.weir.engine;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Folders;
import dev.weir.tool.DiskFull;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The server's end of one worker process. One call uses it at a time.
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  /// How long a worker gets to stop by itself. A long scalar function never looks at the cancel
  /// flag.
  private static final Duration CANCEL_GRACE = Duration.ofMillis(400);

  private static final int KILLED_BY_SIGXCPU = 128 + 24;

  private final Process process;
  private final Path folder;

  private final DataOutputStream requests;

  /// Reading a pipe cannot be interrupted, so a thread of its own does it. Empty once the process
  /// has ended.
  private final BlockingQueue<Optional<Reply>> replies = new LinkedBlockingQueue<>();

  private final Instances instances = new Instances();
  private volatile boolean isBroken;
  private long resident;

  /// Starts a process that can read `readable` and write `writable`, and nothing else. It takes
  /// requests at once, and answers when it is up.
  Worker(List<Path> readable, Path writable) throws IOException {
    this(readable, writable, writable);
  }

  /// Relative paths start from `directory`, which need not be readable.
  Worker(List<Path> readable, Path writable, Path directory) throws IOException {

    this.folder = Files.createTempDirectory(writable, "worker-");
    List<String> command = new ArrayList<>(WorkerJvm.serving(folder));
    command.add(writable.toString());
    readable.forEach(path -> command.add(path.toString()));

    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().clear();
    // Each malloc arena reserves 64 MB of address space.
    builder.environment().putAll(Map.of("MALLOC_ARENA_MAX", "2", "LC_ALL", "C.UTF-8", "TZ", "UTC"));
    process = builder.start();
    requests = new DataOutputStream(process.getOutputStream());
    Thread.ofPlatform().name("worker-" + process.pid()).daemon().start(this::readReplies);
  }

  /// Sends a request and waits for its result. An interrupt stops the work, by force if need be.
  @CanIgnoreReturnValue
  Result ask(Request request, Progress progress) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    send(request);
    try {
      while (true) {
        switch (replies.take().orElseThrow(this::lost)) {
          case Reply.Working(double fraction) -> report(progress, fraction);
          case Reply.Done(Result result, long memory) -> {
            resident = memory;
            return result;
          }
          case Reply.Failed(String message, long memory) -> {
            resident = memory;
            throw failure(new QueryFailure(message));
          }
        }
      }
    } catch (InterruptedException e) {
      cancel();
      throw e;
    }
  }

  private void report(Progress progress, double fraction) {
    try {
      progress.report(fraction);
    } catch (RuntimeException e) {
      cancel();
      throw e;
    }
  }

  Instances instances() {
    return instances;
  }

  /// Where an instance spills. No other instance can open it.
  Path folderOf(Instances.Instance instance) {
    return folder.resolve(Integer.toString(instance.id()));
  }

  long resident() {
    return resident;
  }

  boolean isFit() {
    return !isBroken && process.isAlive();
  }

  /// Gives up the files that have not been used for so long.
  void returnBorrowed(Duration unusedFor, Request.Budget budget) throws InterruptedException {
    for (Instances.Instance instance : instances.borrowing(unusedFor)) {
      if (instance.isSpoilt()) {
        instances.remove(instance);
        ask(new Request.Close(instance.id()), Progress.IGNORED);
        continue;
      }
      for (Fixture fixture : instance.borrowed()) {
        ask(new Request.Run(instance.id(), fixture.undo(), 0, 0, budget), Progress.IGNORED);
        instance.forget(fixture);
      }
    }
  }

  synchronized void stop() {
    isBroken = true;
    process.destroyForcibly().onExit().join();
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      LOG.warn("Could not remove {}: {}", folder, e.toString());
    }
  }

  private RuntimeException failure(QueryFailure failure) {
    if (failure.isOfFullDisk()) {
      LOG.error("A query failed: {}", failure.getMessage());
      // DuckDB may have invalidated the instance.
      instances.spoilActive();
      return DiskFull.refusal();
    }
    return switch (failure.kind()) {
      case "out of memory" ->
          Refusal.of(
                  EngineCode.OUT_OF_MEMORY, "The query needs more memory than one query may use.")
              .next(
                  "Ask for fewer rows, groups or columns, or have the operator raise query_memory"
                      + " and query_spill.");
      case "fatal", "internal" -> {
        // DuckDB invalidates the instance.
        isBroken = true;
        yield failure;
      }
      default -> failure;
    };
  }

  /// The request may or may not have taken effect, so the instance is dropped, and is set up anew
  /// on its next use.
  private void cancel() {
    send(new Request.Cancel());
    long deadline = System.nanoTime() + CANCEL_GRACE.toNanos();
    try {
      Reply reply;
      do {
        Optional<Reply> next = replies.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        reply = Objects.requireNonNullElse(next, Optional.<Reply>empty()).orElse(null);
      } while (reply instanceof Reply.Working);
      isBroken |= reply == null;
    } catch (InterruptedException _) {
      isBroken = true;
    }
    instances.spoilActive();
    if (isBroken) {
      process.destroyForcibly();
    }
  }

  private void send(Request request) {
    try {
      Wire.write(requests, request);
    } catch (IOException _) {
      // The process is gone, which the reading thread reports.
      process.destroyForcibly();
    }
  }

  private Refusal lost() {
    isBroken = true;
    replies.add(Optional.empty());
    if (process.onExit().join().exitValue() == KILLED_BY_SIGXCPU) {
      return Refusal.of(
              EngineCode.CPU_LIMIT, "The query used up its processor time and was stopped.")
          .next("Ask for less: add a filter, or split the question.");
    }
    return Refusal.of(
            EngineCode.WORKER_LOST,
            "The process that ran this query ended, perhaps for lack of memory.")
        .next("Nothing else is affected. Try again, or ask for less.");
  }

  private void readReplies() {
    try (ValueCodec.Streamed in = new ValueCodec.Streamed(process.getInputStream())) {
      while (true) {
        replies.add(Optional.of(Wire.readReply(in)));
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Worker {} ended", process.pid(), e);
    } finally {
      process.destroyForcibly();
      replies.add(Optional.empty());
    }
  }
}
