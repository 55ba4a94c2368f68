package bench;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Every tool, and the routes and commands of `tour.txt`, on workspaces of a small, a usual and ten
/// times the usual size. `SCALES="1 10"` picks other sizes.
final class SizesSuite implements Suite {
  private static final int ROUNDS = 3;

  /// Room for noise, before a time counts as growing faster than its input.
  private static final double SLACK = 1.5;

  private final Set<String> failures = new LinkedHashSet<>();

  @Override
  public void run(Bench bench) throws Exception {
    List<Estate> estates =
        Bench.choice("SCALES", "1 10 100").map(Integer::parseInt).map(Estate::new).toList();
    List<Tour.Step> steps = Tour.steps();
    List<double[][]> times = new ArrayList<>();
    for (Estate estate : estates) {
      bench.note("scale " + estate.scale(), estate.toString());
      times.add(measure(bench, estate, steps));
    }
    for (int step = 0; step < steps.size(); step++) {
      List<Timing> later = new ArrayList<>();
      List<String> firsts = new ArrayList<>();
      for (double[][] atSize : times) {
        double[] rounds = atSize[step];
        firsts.add(Bench.millis(rounds[0]));
        later.add(
            Timing.of(Arrays.copyOfRange(rounds, Math.min(1, rounds.length - 1), rounds.length)));
      }
      String medians =
          later.stream()
              .map(each -> Bench.millis(each.median()))
              .collect(Collectors.joining(" / "));
      bench.report(
          steps.get(step).label(),
          later.getLast(),
          (steps.get(step).isCommand()
                  ? medians
                  : medians + "; first " + String.join(" / ", firsts))
              + (outgrows(later, estates) ? "; GROWS FASTER THAN ITS INPUT" : ""));
    }
    if (!failures.isEmpty()) {
      throw new IOException(String.join("\n", failures));
    }
  }

  private double timeOf(Tour tour, Tour.Step step) throws Exception {
    try {
      return tour.play(step);
    } catch (IOException e) {
      failures.add(step.label() + ": " + e.getMessage());
      return Double.NaN;
    }
  }

  private static boolean outgrows(List<Timing> times, List<Estate> estates) {
    return IntStream.range(1, times.size())
        .anyMatch(
            size ->
                times.get(size).median() / estates.get(size).scale()
                    > SLACK * times.get(size - 1).median() / estates.get(size - 1).scale());
  }

  /// By step, then round.
  private double[][] measure(Bench bench, Estate estate, List<Tour.Step> steps) throws Exception {
    double[][] times =
        steps.stream()
            .map(step -> new double[step.isCommand() ? 1 : ROUNDS])
            .toArray(double[][]::new);
    try (Site site = new Site()) {
      List<Map<String, String>> variables = estate.fill(site, ROUNDS);
      site.weir(
          "user", "add", "root", "--role", "admin", "--access-level", "admin", "--platform-admin");
      site.serve(
          site.weir("key", "create", "root"), "--allow-path", site.folder().resolve("grids"));
      try (Client user = site.http(Era.HANDSHAKE);
          Client admin = site.admin()) {
        Tour tour = new Tour(site, Map.of("tool", user, "admin", admin));
        for (int round = 0; round < ROUNDS; round++) {
          tour.define(variables.get(round));
          for (int step = 0; step < steps.size(); step++) {
            boolean isCommand = steps.get(step).isCommand();
            if (!isCommand || round == ROUNDS - 1) {
              times[step][isCommand ? 0 : round] = timeOf(tour, steps.get(step));
            }
          }
        }
        tour.missed(steps).forEach(tool -> bench.note(tool, "NOT TIMED: add it to tour.txt"));
      }
    }
    return times;
  }
}
