package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/// The memory of some processes together, in MB, as Linux tells it; 0 elsewhere.
///
/// @param proportional PSS, in which a page counts once, divided among all that map it
/// @param resident RSS, in which a page counts whole for each process that maps it
record Memory(long proportional, long resident) {
  private static final Duration PAUSE = Duration.ofMillis(500);

  static Memory of(List<ProcessHandle> processes) {
    List<String> lines = new ArrayList<>();
    for (ProcessHandle process : processes) {
      try {
        lines.addAll(Files.readAllLines(Path.of("/proc/" + process.pid(), "smaps_rollup")));
      } catch (IOException _) {
        // It has ended.
      }
    }
    return new Memory(sum(lines, "Pss:"), sum(lines, "Rss:"));
  }

  /// The largest of the samples that are taken while the action runs.
  static Memory peak(Site site, Timing.Action action) throws Exception {
    List<Memory> samples = new CopyOnWriteArrayList<>();
    try (ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor()) {
      Future<?> _ =
          sampler.scheduleWithFixedDelay(
              () -> samples.add(of(site.processes())), 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
      action.run();
    }
    return Collections.max(samples, Comparator.comparingLong(Memory::proportional));
  }

  private static long sum(List<String> lines, String field) {
    return lines.stream()
            .filter(line -> line.startsWith(field))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum()
        >> 10;
  }

  @Override
  public String toString() {
    return "%d MB of PSS, %d MB of RSS".formatted(proportional, resident);
  }
}
