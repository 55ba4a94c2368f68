package dev.weir.grids.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/// Brings remote extents into the cache with few requests, sent side by side.
public final class Prefetch {
  /// Enough to bridge the few bytes that GDAL puts between tiles, and too little to fetch a chunk
  /// that nobody asked for.
  private static final int WIDEST_GAP = 64;

  private static final int LARGEST_REQUEST = 4 << 20;

  private record Run(RemoteFile file, List<Extent> extents) {}

  private Prefetch() {}

  public static void fetch(List<Extent> extents) throws IOException, InterruptedException {
    Map<RemoteFile, List<Extent>> byFile = new LinkedHashMap<>();
    for (Extent extent : new LinkedHashSet<>(extents)) {
      if (extent.file() instanceof RemoteFile file) {
        byFile.computeIfAbsent(file, _ -> new ArrayList<>()).add(extent);
      }
    }
    List<Run> runs = new ArrayList<>();
    byFile.forEach((file, wanted) -> runs.addAll(coalesce(file, wanted)));
    List<Run> _ =
        Parallel.map(
            runs,
            run -> {
              run.file().fetch(run.extents());
              return run;
            });
  }

  private static List<Run> coalesce(RemoteFile file, List<Extent> extents) {
    extents.sort(Comparator.comparingLong(Extent::offset));
    List<Run> runs = new ArrayList<>();
    List<Extent> open = List.of();
    for (Extent extent : extents) {
      if (extent.part() != Extent.Part.RANGE || file.isCached(extent)) {
        runs.add(new Run(file, List.of(extent)));
      } else if (!open.isEmpty()
          && extent.offset() - open.getLast().end() <= WIDEST_GAP
          && extent.end() - open.getFirst().offset() <= LARGEST_REQUEST) {
        open.add(extent);
      } else {
        open = new ArrayList<>(List.of(extent));
        runs.add(new Run(file, open));
      }
    }
    return runs;
  }
}
