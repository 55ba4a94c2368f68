package dev.weir.grids.zonal;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.ImmutableLongArray;
import dev.weir.grids.ChunkPool;
import dev.weir.grids.Crs;
import dev.weir.grids.Grid;
import dev.weir.grids.vector.Features;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/// Every feature as a zone on a grid, and the zones that touch each tile.
final class Placement {
  /// Features are handed to threads in blocks of at most this many.
  private static final int BLOCK = 256;

  private static final long MOST_TOUCHES = Runtime.getRuntime().maxMemory() / 64;

  /// A tile that something touches, with those zones in file order.
  record Tile(Window window, ImmutableIntArray zones) {}

  private final Tiling tiling;
  private final Zone[] zones;
  private final ZoneMaker.Finding[] findings;
  private final ImmutableLongArray[] tileNumbers;
  private final AtomicLong touches = new AtomicLong();
  private final List<Tile> tiles = new ArrayList<>();

  private Placement(Tiling tiling, int count) {
    this.tiling = tiling;
    zones = new Zone[count];
    findings = new ZoneMaker.Finding[count];
    tileNumbers = new ImmutableLongArray[count];
  }

  static Placement of(Features features, Grid grid, ChunkPool pool)
      throws IOException, InterruptedException {
    int count = features.geometries().size();
    Placement placement = new Placement(Tiling.of(grid), count);
    Optional<Crs> source = features.crs().map(Crs::parse);
    int block = Math.clamp(count / (16L * pool.threads()), 1, BLOCK);
    pool.forEach(
        Math.ceilDiv(count, block),
        Progress.IGNORED,
        () -> {
          ZoneMaker maker = new ZoneMaker(features, source, grid.plane().crs());
          Rasterizer rasterizer = new AreaRasterizer(placement.tiling.tiles());
          return index ->
              placement.place(
                  index * block, Math.min(count, (index + 1) * block), maker, rasterizer);
        });
    placement.index();
    return placement;
  }

  private void place(int from, int to, ZoneMaker maker, Rasterizer rasterizer)
      throws InterruptedException {
    long found = 0;
    for (int feature = from; feature < to; feature++) {
      zones[feature] = maker.make(feature);
      findings[feature] = maker.finding();
      tileNumbers[feature] = touched(zones[feature], rasterizer);
      found += tileNumbers[feature].length();
      if (touches.get() + found > MOST_TOUCHES) {
        throw Refusal.of(
                CommonCode.TOO_LARGE,
                "Polygons and chunks meet in more than %,d pairs, the limit for this server's"
                    + " memory.",
                MOST_TOUCHES)
            .next("Ask about fewer or smaller polygons at a time.");
      }
    }
    touches.addAndGet(found);
  }

  /// Tiles are cells of a coarser lattice, so the same walk finds those that a zone shares area
  /// with.
  private ImmutableLongArray touched(Zone zone, Rasterizer rasterizer) throws InterruptedException {
    Lattice lattice = tiling.tiles();
    Window reach = lattice.reach(zone, lattice.whole());
    if (reach.width() == 1 && reach.height() == 1 && lattice.encloses(zone)) {
      return ImmutableLongArray.of(tiling.number(reach.firstRow(), reach.firstColumn()));
    }
    ImmutableLongArray.Builder numbers = ImmutableLongArray.builder();
    rasterizer.cover(
        zone,
        reach,
        new CoveredCells() {
          @Override
          public void addPart(int row, int column, double share) {
            addRun(row, column, column + 1);
          }

          @Override
          public void addRun(int row, int firstColumn, int endColumn) {
            for (int column = firstColumn; column < endColumn; column++) {
              numbers.add(tiling.number(row, column));
            }
          }
        });
    return numbers.build();
  }

  private void index() {
    Map<Long, ImmutableIntArray.Builder> byTile = new HashMap<>();
    for (int zone = 0; zone < zones.length; zone++) {
      for (int each = 0; each < tileCount(zone); each++) {
        byTile
            .computeIfAbsent(tileNumbers[zone].get(each), _ -> ImmutableIntArray.builder())
            .add(zone);
      }
    }
    new TreeMap<>(byTile)
        .forEach((number, members) -> tiles.add(new Tile(tiling.window(number), members.build())));
  }

  Tiling tiling() {
    return tiling;
  }

  int zoneCount() {
    return zones.length;
  }

  Zone zone(int feature) {
    return zones[feature];
  }

  ZoneMaker.Finding finding(int feature) {
    return findings[feature];
  }

  int tileCount(int feature) {
    return tileNumbers[feature].length();
  }

  /// In the order in which they are stored.
  List<Tile> tiles() {
    return tiles;
  }

  /// The tiles that these features touch, as if there were no others.
  List<Tile> tilesOf(Set<Integer> features) {
    return tiles.stream()
        .map(
            tile ->
                new Tile(
                    tile.window(),
                    ImmutableIntArray.copyOf(tile.zones().stream().filter(features::contains))))
        .filter(tile -> !tile.zones().isEmpty())
        .toList();
  }
}
