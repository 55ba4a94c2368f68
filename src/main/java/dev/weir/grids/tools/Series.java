package dev.weir.grids.tools;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.weir.grids.Cells;
import dev.weir.grids.ChunkPool;
import dev.weir.grids.Grid;
import dev.weir.grids.Plane;
import dev.weir.grids.Selection;
import dev.weir.grids.Transform;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// A grid's values at points, along its other dimensions, as a table that runs by point.
final class Series implements Table {
  private static final int BYTES_PER_POINT = 256;

  enum Method {
    NEAREST,
    IDW
  }

  /// A point as the table shows it, with the cells that give its values.
  private record Site(Value id, Value lat, Value lon, List<Locator.Sample> samples) {}

  /// A sampled cell: where it lies in its chunk, and where its series goes.
  private record Target(int from, int to) {}

  private final List<Site> sites;
  private final Block block;
  private final Method method;
  private final int samplesPerSite;
  private final Cells cells;
  private final int idColumns;
  private final List<Column> columns;
  private final long bytes;

  private Series(Call call, Selection selection, Points points, Method method, Room room) {
    Grid grid = selection.grid();
    Plane plane = grid.plane();
    this.method = method;
    samplesPerSite = method == Method.IDW ? 4 : 1;
    block =
        new Block(
            selection,
            IntStream.range(0, grid.rank())
                .filter(each -> each != plane.xDimension() && each != plane.yDimension())
                .toArray());
    long count =
        LongMath.saturatedMultiply(block.count(), (long) samplesPerSite * points.places().size());
    bytes =
        room.require(
            call,
            count,
            grid.precision().bytes(),
            block.bytes() + (long) BYTES_PER_POINT * points.places().size());
    cells = Cells.exact(grid.precision(), (int) count);
    cells.clear();
    sites = locate(plane, points, method);
    idColumns = points.idColumn().isPresent() ? 1 : 0;
    columns =
        block.columns(
            points.idColumn().stream().toList(),
            List.of(
                new Column("lat", "DOUBLE"),
                new Column("lon", "DOUBLE"),
                new Column("value", method == Method.IDW ? "DOUBLE" : grid.precision().sqlType())));
  }

  static Series read(
      Call call, Selection selection, Points points, Method method, ChunkPool pool, Room room)
      throws IOException, InterruptedException {
    Series series = new Series(call, selection, points, method, room);
    series.fill(selection, pool, call.progress());
    return series;
  }

  private static List<Site> locate(Plane plane, Points points, Method method) {
    Locator locator = new Locator(plane);
    Transform fromDegrees = plane.fromDegrees();
    Transform toDegrees = plane.toDegrees();
    List<Site> sites = new ArrayList<>();
    for (Points.Place place : points.places()) {
      if (plane.crs().isPresent() && Math.abs(place.lat()) > 90) {
        throw Refusal.of(
                CommonCode.INVALID_ARGUMENT,
                "The point %s has lat %s. Points are in degrees, whatever the grid's CRS.",
                place.id().text(),
                place.lat())
            .next("Are lon and lat swapped?");
      }
      double[] at = {place.lon(), place.lat()};
      fromDegrees.apply(at);
      List<Locator.Sample> samples =
          method == Method.IDW
              ? locator.nearest(at[0], at[1])
              : locator.containing(at[0], at[1]).stream().toList();
      if (samples.isEmpty()) {
        sites.add(new Site(place.id(), Value.NULL, Value.NULL, samples));
      } else if (method == Method.IDW) {
        sites.add(new Site(place.id(), Value.of(place.lat()), Value.of(place.lon()), samples));
      } else {
        double[] centre = {
          plane.x().centre(samples.getFirst().column()), plane.y().centre(samples.getFirst().row())
        };
        toDegrees.apply(centre);
        sites.add(
            new Site(
                place.id(),
                Value.of(centre[1]),
                Value.of(plane.crs().isPresent() && centre[0] > 180 ? centre[0] - 360 : centre[0]),
                samples));
      }
    }
    return sites;
  }

  /// Decodes each chunk that holds a sample once, however many it holds.
  private void fill(Selection selection, ChunkPool pool, Progress progress)
      throws IOException, InterruptedException {
    Grid grid = selection.grid();
    int x = grid.plane().xDimension();
    int y = grid.plane().yDimension();
    Map<Long, List<Target>> byTile = new TreeMap<>();
    for (int site = 0; site < sites.size(); site++) {
      int to = (int) (site * block.count() * samplesPerSite);
      for (Locator.Sample sample : sites.get(site).samples()) {
        int from =
            sample.column() % grid.chunkSize(x) * grid.chunkStride(x)
                + sample.row() % grid.chunkSize(y) * grid.chunkStride(y);
        byTile
            .computeIfAbsent(
                tile(sample.column() / grid.chunkSize(x), sample.row() / grid.chunkSize(y)),
                _ -> new ArrayList<>())
            .add(new Target(from, to));
        to += (int) block.count();
      }
    }
    // The tiles stand in for y, and x is filled in from them.
    List<Long> tiles = List.copyOf(byTile.keySet());
    List<int[]> along =
        IntStream.range(0, grid.rank())
            .mapToObj(
                each ->
                    each == y
                        ? IntStream.range(0, tiles.size()).toArray()
                        : each == x ? new int[1] : selection.chunksAlong(each))
            .toList();
    List<int[]> chunks =
        Lists.transform(
            Selection.product(along),
            chunk -> {
              long tile = tiles.get(chunk[y]);
              chunk[x] = (int) tile;
              chunk[y] = (int) (tile >> Integer.SIZE);
              return chunk;
            });
    pool.forEachChunk(
        grid,
        chunks,
        progress,
        grid::newExactCells,
        () ->
            (_, chunk, decoded) -> {
              for (Target target : requireNonNull(byTile.get(tile(chunk[x], chunk[y])))) {
                block.gather(chunk, decoded, target.from(), cells, target.to());
              }
            });
  }

  private static long tile(int across, int down) {
    return (long) down << Integer.SIZE | across;
  }

  List<String> warnings() {
    List<String> off =
        sites.stream()
            .filter(site -> site.samples().isEmpty())
            .map(site -> site.id().text())
            .toList();
    return off.isEmpty()
        ? List.of()
        : List.of(
            "%d of %d points are off the grid, so their rows are NULL. The first is %s."
                .formatted(off.size(), sites.size(), off.getFirst()));
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return sites.size() * block.count();
  }

  @Override
  public Value cell(long row, int column) {
    int index = (int) (row / block.count());
    long step = row % block.count();
    Site site = sites.get(index);
    int side = column - idColumns;
    if (side < block.rank()) {
      return side < 0 ? site.id() : block.coordinate(step, side);
    }
    return switch (side - block.rank()) {
      case 0 -> site.lat();
      case 1 -> site.lon();
      case 2 ->
          method == Method.IDW
              ? weighted(site, (int) (index * block.count() * samplesPerSite + step))
              : cells.value((int) row);
      default -> block.date(step);
    };
  }

  private Value weighted(Site site, int first) {
    double sum = 0;
    double weights = 0;
    int at = first;
    for (Locator.Sample sample : site.samples()) {
      double value = cells.get(at);
      at += (int) block.count();
      if (Double.isNaN(value)) {
        continue;
      }
      if (sample.distance() == 0) {
        return Value.of(value);
      }
      sum += value / sample.distance();
      weights += 1 / sample.distance();
    }
    return weights == 0 ? Value.NULL : Value.of(sum / weights);
  }

  @Override
  public long bytes() {
    return bytes;
  }
}
