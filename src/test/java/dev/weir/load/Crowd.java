package dev.weir.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.weir.load.Line.Refused;
import dev.weir.load.Organisation.User;
import dev.weir.mcp.Era;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/// Agents that call without a pause, while a writer appends and workers are killed. The seed fixes
/// what each agent asks, and when it gives up.
final class Crowd {
  static final int AGENTS = 64;
  static final String KILLED = "workers killed";
  static final String APPENDED = "appends";
  static final String CANCELLED = "calls cancelled";
  static final String HUNG_UP = "calls hung up on";

  private static final Set<String> EXPECTED_REFUSALS = Set.of("busy", "worker_lost", "expired");
  private static final int CALLS_PER_CANCEL = 10;
  private static final int CALLS_PER_KILL = 300;
  private static final int CALLS_PER_APPEND = 100;

  /// An agent has cancelled its call, and with it the errand.
  private static final class GaveUp extends Exception {
    private static final long serialVersionUID = 1;
  }

  private final Organisation organisation;
  private final Server server;
  private final Random seeds;
  private final Multiset<String> counts = ConcurrentHashMultiset.create();
  private final Queue<String> faults = new ConcurrentLinkedQueue<>();
  private final Semaphore appendsDue = new Semaphore(0);

  Crowd(Organisation organisation, Server server, long seed) {
    this.organisation = organisation;
    this.server = server;
    this.seeds = new Random(seed);
  }

  /// Errands done by their kind, refusals by their code, and all else that happened.
  Multiset<String> counts() {
    return counts;
  }

  /// Wrong answers, hangs, and refusals that should not have been.
  List<String> faults() {
    return List.copyOf(faults);
  }

  void runUntil(BooleanSupplier isEnough) throws InterruptedException, ExecutionException {
    BooleanSupplier isOver = () -> !faults.isEmpty() || isEnough.getAsBoolean();
    List<Callable<Void>> tasks = new ArrayList<>(List.of(() -> write(isOver)));
    List<Line> lines = new ArrayList<>();
    for (User user : organisation.users()) {
      for (Era era : Era.values()) {
        Line line = server.connect(user, era);
        lines.add(line);
        for (int agent = 0;
            agent < AGENTS / organisation.users().size() / Era.values().length;
            agent++) {
          Random random = new Random(seeds.nextLong());
          tasks.add(() -> work(user, line, random, isOver));
        }
      }
    }
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Void> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      lines.forEach(Line::close);
    }
  }

  private Void write(BooleanSupplier isOver) throws Exception {
    while (!isOver.getAsBoolean()) {
      if (appendsDue.tryAcquire(CALLS_PER_APPEND, 100, MILLISECONDS)) {
        organisation.ledgers().get(counts.count(APPENDED) % organisation.ledgers().size()).append();
        counts.add(APPENDED);
      }
    }
    return null;
  }

  private Void work(User user, Line line, Random random, BooleanSupplier isOver) {
    Errands errands =
        new Errands(
            organisation,
            user,
            line,
            (tool, arguments, values) -> call(line, on -> on.send(tool, arguments, values), random),
            random);
    while (!isOver.getAsBoolean()) {
      Errands.Kind kind = errands.any(List.of(Errands.Kind.values()));
      try {
        errands.run(kind);
        counts.add(kind.name());
      } catch (GaveUp _) {
        // It was counted.
      } catch (Exception | AssertionError e) {
        if (e instanceof Refused refused && EXPECTED_REFUSALS.contains(refused.code())) {
          counts.add(refused.code());
        } else {
          faults.add(user.name() + ", " + kind + ": " + Throwables.getStackTraceAsString(e));
        }
      }
    }
    return null;
  }

  private JsonNode call(Line line, Function<Line, Line.Pending> send, Random random)
      throws Exception {
    counts.add("calls");
    appendsDue.release();
    if (random.nextInt(CALLS_PER_KILL) == 0) {
      kill(random.nextInt(1 << 16));
    }
    if (random.nextInt(CALLS_PER_CANCEL) > 0) {
      return answer(send.apply(line), Server.HANG);
    }
    // From 1 ms to 4 s, so that a cancel meets each stage of a call on any machine.
    Duration patience = Duration.ofMillis((long) Math.pow(4000, random.nextDouble()));
    if (random.nextBoolean()) {
      try (Line own = line.apart()) {
        return answerOrHangUp(send.apply(own), patience);
      }
    }
    return answerOrCancel(line, send.apply(line), patience);
  }

  private JsonNode answerOrHangUp(Line.Pending call, Duration patience) throws Exception {
    try {
      return answer(call, patience);
    } catch (TimeoutException _) {
      call.hangUp();
      counts.add(HUNG_UP);
      throw new GaveUp();
    }
  }

  private JsonNode answerOrCancel(Line line, Line.Pending call, Duration patience)
      throws Exception {
    try {
      return answer(call, patience);
    } catch (TimeoutException _) {
      line.cancel(call);
    }
    try {
      return answer(call, Server.HANG);
    } catch (Refused refused) {
      if (!refused.code().equals("cancelled")) {
        throw refused;
      }
      counts.add(CANCELLED);
      throw new GaveUp();
    }
  }

  private static JsonNode answer(Line.Pending call, Duration patience) throws Exception {
    try {
      return call.answer().get(patience.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Refused refused ? refused : e;
    }
  }

  private void kill(int choice) {
    List<ProcessHandle> workers = server.workers();
    if (!workers.isEmpty() && workers.get(choice % workers.size()).destroyForcibly()) {
      counts.add(KILLED);
    }
  }
}
