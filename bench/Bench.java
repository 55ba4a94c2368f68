package bench;

import dev.weir.cli.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/// Runs the suites, and gathers what they measure into one table.
final class Bench {
  /// The checkout.
  static final Path ROOT = Path.of(System.getProperty("weir.root"));

  private static final String SUFFIX = "Suite.java";

  private final List<List<String>> rows = new ArrayList<>();
  private String suite = "";

  public static void main(String[] wanted) throws Exception {
    Map<String, String> suites = suites();
    List<String> names = wanted.length == 0 ? List.copyOf(suites.keySet()) : List.of(wanted);
    if (!suites.keySet().containsAll(names)) {
      System.err.println("The suites are: " + String.join(", ", suites.keySet()));
      System.exit(2);
    }
    Bench bench = new Bench();
    try {
      for (String name : names) {
        System.err.println("Running " + name + "...");
        bench.suite = name;
        Class.forName(suites.get(name))
            .asSubclass(Suite.class)
            .getDeclaredConstructor()
            .newInstance()
            .run(bench);
      }
    } finally {
      System.out.printf(
          "%s %s, %d cores, Java %s%n%n",
          System.getProperty("os.name"),
          System.getProperty("os.arch"),
          Runtime.getRuntime().availableProcessors(),
          Runtime.version());
      System.out.print(
          TextTable.of(
              List.of("suite", "measure", "median ms", "p95 ms", "runs", "note"), bench.rows));
    }
  }

  /// Class names by suite.
  private static Map<String, String> suites() throws IOException {
    Map<String, String> suites = new TreeMap<>();
    try (Stream<Path> files = Files.list(ROOT.resolve("bench"))) {
      files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(SUFFIX) && !name.equals(SUFFIX))
          .map(name -> name.replace(SUFFIX, ""))
          .forEach(name -> suites.put(name.toLowerCase(Locale.ROOT), "bench." + name + "Suite"));
    }
    return suites;
  }

  /// Times an action, and adds its row.
  Timing time(String measure, int warmUps, int runs, Timing.Action action) throws Exception {
    Timing timing = Timing.of(warmUps, runs, action);
    report(measure, timing, "");
    return timing;
  }

  /// Shares `calls` among `callers` threads, and adds a row with their rate.
  void crowd(String measure, int callers, int calls, Timing.Action call) throws Exception {
    double[] times = new double[calls];
    AtomicInteger next = new AtomicInteger();
    Callable<Void> caller =
        () -> {
          for (int index = next.getAndIncrement();
              index < times.length;
              index = next.getAndIncrement()) {
            times[index] = Timing.millisOf(call);
          }
          return null;
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(callers)) {
      double millis =
          Timing.millisOf(
              () -> {
                for (Future<Void> done : threads.invokeAll(Collections.nCopies(callers, caller))) {
                  done.get();
                }
              });
      report(measure, Timing.of(times), Math.round(times.length * 1000 / millis) + " calls/s");
    }
  }

  void report(String measure, Timing timing, String note) {
    System.err.println("  " + measure + ": " + millis(timing.median()) + " ms");
    rows.add(
        List.of(
            suite,
            measure,
            millis(timing.median()),
            millis(timing.p95()),
            Integer.toString(timing.runs()),
            note));
  }

  /// Adds a row for a figure that is not a time.
  void note(String measure, String figure) {
    rows.add(List.of(suite, measure, "", "", "", figure));
  }

  /// The words of an environment variable, or else these.
  static Stream<String> choice(String variable, String usual) {
    return Stream.of(System.getenv().getOrDefault(variable, usual).strip().split("\\s+"));
  }

  static String millis(double time) {
    return String.format(Locale.ROOT, time < 100 ? "%.2f" : "%.0f", time);
  }
}
