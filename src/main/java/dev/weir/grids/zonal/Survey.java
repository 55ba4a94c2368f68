package dev.weir.grids.zonal;

import dev.weir.grids.ChunkPool;
import dev.weir.grids.Grid;
import dev.weir.tool.Progress;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Works out the figures: in one [Pass], unless a percentile has more values than memory allows.
record Survey(
    Grid grid, Placement placement, Layers layers, Supplier<Weigher> weighers, ChunkPool pool) {
  Figures run(List<Metric> metrics, Progress progress) throws IOException, InterruptedException {
    Figures figures = new Figures(metrics, placement.zoneCount(), layers.stepCount());
    Allowance allowance = allowance(metrics);
    Summary.Plan plan = Summary.Plan.of(metrics, allowance);
    new Pass(this, placement.tiles(), row -> new Summary(row, plan), figures).run(progress);
    while (true) {
      Map<Integer, List<Narrowing.Target>> inexact = figures.takeInexact();
      if (inexact.isEmpty()) {
        return figures;
      }
      Set<Integer> features =
          inexact.keySet().stream().map(figures::feature).collect(Collectors.toSet());
      new Pass(
              this,
              placement.tilesOf(features),
              row -> new Narrowing(row, inexact.getOrDefault(row, List.of()), allowance),
              figures)
          .run(Progress.IGNORED);
    }
  }

  /// How many chunks hold cells of each of a feature's rows.
  int chunksPerRow(int feature) {
    return placement.tileCount(feature) * layers.slabsPerStep();
  }

  private Allowance allowance(List<Metric> metrics) {
    long limit = Runtime.getRuntime().maxMemory() / 4;
    if (metrics.stream().anyMatch(metric -> metric.kind() == Metric.Kind.MODE)) {
      return Allowance.forEveryValue(limit);
    }
    // A row that lies in one chunk is finished with that chunk.
    long lasting =
        IntStream.range(0, placement.zoneCount())
            .filter(feature -> chunksPerRow(feature) > 1)
            .count();
    return Allowance.sharedBy(lasting * layers.stepCount(), limit);
  }
}
