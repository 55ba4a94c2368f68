package dev.weir.grids.zonal;

import com.google.common.primitives.ImmutableIntArray;
import dev.weir.grids.Cells;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;

/// One pass over the chunks that the zones touch, on all cores.
///
/// The work is ordered by chunk, not by polygon: a thread decodes a chunk, applies every zone that
/// touches it while it is in the cache, and drops it. So no chunk is decoded twice, and memory does
/// not depend on the size of the grid or of a polygon. Where several chunks lie on one tile, as the
/// years of a time series do, the zones' weights are worked out for the first and kept until the
/// last.
///
/// A row that lies in several chunks is put together from their tallies in the order of the chunks,
/// whichever thread finishes first. Sums of doubles depend on their order, so this makes an answer
/// the same to the last bit on every run.
final class Pass {
  private static final int MOST_CHUNKS = 1 << 24;

  /// The weights kept for one tile. Zones beyond it are weighed again for each chunk.
  private static final long MOST_KEPT_BYTES = Runtime.getRuntime().maxMemory() / 32;

  /// The weights of a tile's leading zones, while some of its chunks are still to come.
  private static final class Kept {
    final ReentrantLock lock = new ReentrantLock();
    final List<Weights> weights = new ArrayList<>();
    int visits;
  }

  private final Survey survey;
  private final Placement placement;
  private final List<Placement.Tile> tiles;
  private final List<Layers.Slab> slabs;
  private final IntFunction<Tally> tallies;
  private final Figures figures;
  private final Map<Integer, Kept> kept = new ConcurrentHashMap<>();

  /// Tallies by the position of their chunk, until the chunks before it have been merged.
  private final Map<Integer, List<Tally>> waiting = new HashMap<>();

  private final Map<Integer, Tally> unfinishedByRow = new HashMap<>();
  private int nextToMerge;

  /// `tallies` makes an empty one for a row.
  Pass(Survey survey, List<Placement.Tile> tiles, IntFunction<Tally> tallies, Figures figures) {
    this.survey = survey;
    this.tiles = tiles;
    this.tallies = tallies;
    this.figures = figures;
    placement = survey.placement();
    slabs = survey.layers().slabs();
  }

  void run(Progress progress) throws IOException, InterruptedException {
    survey
        .pool()
        .forEachChunk(
            survey.grid(),
            chunks(),
            progress,
            () -> {
              Weigher weigher = survey.weighers().get();
              return (position, _, cells) -> visit(position, cells, weigher);
            });
  }

  /// Each tile's chunks in turn.
  private List<int[]> chunks() {
    long count = (long) tiles.size() * slabs.size();
    if (count > MOST_CHUNKS) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "That would read %,d chunks, and one call may read %,d.",
              count,
              MOST_CHUNKS)
          .next("Narrow time, or ask about fewer polygons.");
    }
    return new AbstractList<>() {
      @Override
      public int size() {
        return (int) count;
      }

      @Override
      public int[] get(int position) {
        Tiling tiling = placement.tiling();
        Window window = tiles.get(position / slabs.size()).window();
        int[] chunk = slabs.get(position % slabs.size()).chunk().toArray();
        chunk[tiling.across().dimension()] = tiling.across().chunk(window.firstColumn());
        chunk[tiling.up().dimension()] = tiling.up().chunk(window.firstRow());
        return chunk;
      }
    };
  }

  private void visit(int position, Cells cells, Weigher weigher) throws InterruptedException {
    int tileIndex = position / slabs.size();
    Placement.Tile tile = tiles.get(tileIndex);
    Layers.Slab slab = slabs.get(position % slabs.size());
    List<Weights> known = slabs.size() == 1 ? List.of() : keptWeights(tileIndex, weigher);
    List<Tally> unsettled = new ArrayList<>();
    for (int member = 0; member < tile.zones().length(); member++) {
      int feature = tile.zones().get(member);
      Weights weights =
          member < known.size()
              ? known.get(member)
              : weigher.weigh(placement.zone(feature), tile.window());
      apply(feature, weights, slab, cells, unsettled);
    }
    merge(position, unsettled);
  }

  private void apply(
      int feature, Weights weights, Layers.Slab slab, Cells cells, List<Tally> unsettled)
      throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!weights.isEmpty()) {
      figures.noteCells(feature);
    }
    for (Layers.Planes planes : slab.planes()) {
      Tally tally = tallies.apply(figures.row(feature, planes.step()));
      ImmutableIntArray offsets = planes.offsets();
      for (int plane = 0; plane < offsets.length(); plane++) {
        tally.add(weights, cells, offsets.get(plane));
      }
      if (!settle(tally)) {
        unsettled.add(tally);
      }
    }
  }

  /// Reports a tally if it has seen all of its row's chunks, and says whether it had.
  private boolean settle(Tally tally) {
    boolean isWhole = tally.chunks() == survey.chunksPerRow(figures.feature(tally.row()));
    if (isWhole) {
      tally.report(figures);
    }
    return isWhole;
  }

  private synchronized void merge(int position, List<Tally> unsettled) {
    waiting.put(position, unsettled);
    for (List<Tally> due = waiting.remove(nextToMerge);
        due != null;
        due = waiting.remove(++nextToMerge)) {
      for (Tally tally : due) {
        Tally earlier = unfinishedByRow.putIfAbsent(tally.row(), tally);
        if (earlier != null) {
          earlier.absorb(tally);
          if (settle(earlier)) {
            unfinishedByRow.remove(tally.row());
          }
        }
      }
    }
  }

  /// The first of a tile's chunks to get here does the weighing, and the others wait for it.
  private List<Weights> keptWeights(int tileIndex, Weigher weigher) throws InterruptedException {
    Placement.Tile tile = tiles.get(tileIndex);
    Kept entry = kept.computeIfAbsent(tileIndex, _ -> new Kept());
    entry.lock.lockInterruptibly();
    try {
      long bytes = 0;
      for (int member = 0;
          entry.visits == 0 && member < tile.zones().length() && bytes < MOST_KEPT_BYTES;
          member++) {
        Weights weights = weigher.weigh(placement.zone(tile.zones().get(member)), tile.window());
        bytes += weights.bytes();
        entry.weights.add(weights.copy());
      }
      if (++entry.visits == slabs.size()) {
        kept.remove(tileIndex);
      }
      return entry.weights;
    } finally {
      entry.lock.unlock();
    }
  }
}
