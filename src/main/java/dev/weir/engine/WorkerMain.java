package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/// A worker process. It confines itself, then serves requests from its standard input, one at a
/// time, and exits when that closes: so also when the server is killed.
///
/// Its arguments are the folder it may write, then the folders it may read.
final class WorkerMain {
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(100);

  private final DataOutputStream replies;
  private final Map<Integer, DuckInstance> instances = new HashMap<>();
  private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
  private volatile @Nullable DuckInstance running;
  private volatile boolean isCancelled;

  /// Opened while the server is still starting, for the first sandbox that it names.
  private @Nullable DuckDBConnection spare;

  WorkerMain(OutputStream out) throws SQLException {
    replies = new DataOutputStream(new BufferedOutputStream(out, 1 << 16));
    spare = DuckInstance.connect();
  }

  static void main(String[] folders)
      throws IOException, InterruptedException, ReflectiveOperationException, SQLException {
    System.setOut(System.err);
    // Loaded first, so that the system's libraries need not stay readable.
    Class.forName("org.duckdb.DuckDBNative");
    Landlock.confine(Arrays.stream(folders).skip(1).map(Path::of).toList(), Path.of(folders[0]));
    KernelLimits.forbidCoreDumps();

    WorkerMain worker = new WorkerMain(new FileOutputStream(FileDescriptor.out));
    Thread.ofPlatform().name("requests").daemon().start(worker::readRequests);
    Thread.ofPlatform().name("watch").daemon().start(worker::watch);
    while (true) {
      worker.send(worker.answer(worker.requests.take()));
    }
  }

  private void readRequests() {
    try (ValueCodec.Streamed in =
        new ValueCodec.Streamed(new BufferedInputStream(new FileInputStream(FileDescriptor.in)))) {
      while (true) {
        Request request = Wire.readRequest(in);
        isCancelled = request instanceof Request.Cancel;
        if (isCancelled) {
          Optional.ofNullable(running).ifPresent(DuckInstance::cancel);
        } else {
          requests.add(request);
        }
      }
    } catch (IOException _) {
      // The server has gone.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  /// Reports progress, and repeats a cancel that came before its statement had started.
  private void watch() {
    try {
      while (true) {
        Thread.sleep(WATCH_INTERVAL);
        DuckInstance instance = running;
        if (instance != null && isCancelled) {
          instance.cancel();
        } else if (instance != null) {
          sendProgress(instance, instance.progress());
        }
      }
    } catch (IOException | InterruptedException _) {
      Runtime.getRuntime().halt(0);
    }
  }

  private synchronized void sendProgress(DuckInstance instance, double fraction)
      throws IOException {
    if (instance.equals(running)) {
      send(new Reply.Working(fraction));
    }
  }

  synchronized void send(Reply reply) throws IOException {
    Wire.write(replies, reply);
  }

  Reply answer(Request request) {
    try {
      return new Reply.Done(run(request), KernelLimits.resident());
    } catch (OutOfMemoryError _) {
      return new Reply.Failed("Out of Memory Error: a value is too large", KernelLimits.resident());
    } catch (SQLException | IOException | ReflectiveOperationException | RuntimeException e) {
      return new Reply.Failed(
          e instanceof SQLException ? String.valueOf(e.getMessage()) : e.toString(),
          KernelLimits.resident());
    } finally {
      running = null;
    }
  }

  private Result run(Request request)
      throws SQLException, IOException, ReflectiveOperationException {
    switch (request) {
      case Request.Run run -> {
        return start(run.instance(), run.budget()).run(run.sql(), run.mostRows(), run.mostBytes());
      }
      case Request.RunWhole run -> {
        return start(run.instance(), run.budget())
            .runWhole(run.sql(), run.expected(), run.mostBytes(), () -> isCancelled);
      }
      case Request.Open open -> {
        DuckDBConnection connection = spare == null ? DuckInstance.connect() : spare;
        spare = null;
        instances.put(open.instance(), new DuckInstance(connection, open));
      }
      case Request.Install(int id, String extension) ->
          requireNonNull(instances.get(id))
              .install(
                  Class.forName(extension)
                      .asSubclass(Extension.class)
                      .getConstructor()
                      .newInstance());
      case Request.Close(int id) -> {
        DuckInstance instance = instances.remove(id);
        if (instance != null) {
          instance.close();
        }
      }
      case Request.Cancel _ -> throw new IllegalStateException("A cancel is never queued");
    }
    return DuckInstance.NO_ROWS;
  }

  private DuckInstance start(int id, Request.Budget budget) {
    DuckInstance instance = requireNonNull(instances.get(id));
    KernelLimits.apply(budget);
    running = instance;
    return instance;
  }
}
