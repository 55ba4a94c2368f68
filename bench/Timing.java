package bench;

import java.util.Arrays;

/// How long an action took, in milliseconds.
record Timing(double median, double p95, int runs) {
  @FunctionalInterface
  interface Action {
    void run() throws Exception;
  }

  /// Runs the action `warmUps` times unmeasured, then `runs` times.
  static Timing of(int warmUps, int runs, Action action) throws Exception {
    for (int run = 0; run < warmUps; run++) {
      action.run();
    }
    double[] times = new double[runs];
    for (int run = 0; run < runs; run++) {
      times[run] = millisOf(action);
    }
    return of(times);
  }

  static Timing of(double[] times) {
    double[] sorted = Arrays.stream(times).sorted().toArray();
    int count = sorted.length;
    return new Timing(
        (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
        sorted[Math.ceilDiv(95 * count, 100) - 1],
        count);
  }

  static double millisOf(Action action) throws Exception {
    long start = System.nanoTime();
    action.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
