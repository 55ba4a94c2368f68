package dev.weir.grids.zonal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.math.LongMath;
import dev.weir.engine.Slots;
import dev.weir.grids.GridRequest;
import dev.weir.grids.Grids;
import dev.weir.grids.Plane;
import dev.weir.grids.PolygonChunks;
import dev.weir.grids.Selection;
import dev.weir.grids.vector.Features;
import dev.weir.grids.vector.GeometryTables;
import dev.weir.grids.vector.Vectors;
import dev.weir.scratch.Grant;
import dev.weir.scratch.Origin;
import dev.weir.scratch.Scratch;
import dev.weir.scratch.SqlAdditions;
import dev.weir.scratch.TableAnswer;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Effect;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// The tool `zonal_stats`.
public final class Zonal implements PolygonChunks {
  private static final String NAME = "zonal_stats";
  private static final Pattern TABLE_NAME = Pattern.compile("[^./\\\\]+");
  private static final int MOST_ROWS = 100_000_000;

  /// The table result, with the question echoed.
  @JsonInclude(JsonInclude.Include.NON_ABSENT)
  record Answer(
      @JsonUnwrapped TableAnswer table,
      Optional<String> metric,
      Optional<List<String>> metrics,
      String convention) {}

  private record Polygons(Features features, Set<Grant> grants) {}

  private final Grids grids;
  private final Vectors vectors;
  private final Scratch scratch;
  private final Supplier<SqlAdditions> additions;

  /// `additions` are what a scratch view of polygons may call.
  public Zonal(Grids grids, Vectors vectors, Scratch scratch, Supplier<SqlAdditions> additions) {
    this.grids = grids;
    this.vectors = vectors;
    this.scratch = scratch;
    this.additions = additions;
  }

  public Tool tool() {
    return Tool.named(NAME, Toolset.GRIDS)
        .describedAs(
            """
            Summarises a grid inside each polygon, exactly, reading only the chunks they touch. Returns one row per
            feature, in file order: its attributes, then the metric. For a worst case, such as flood depth at a
            building, use max with all_touched. For an average, or a total such as population, use mean or sum with
            area_weighted. centroid gives each cell to one polygon, and nothing to a polygon smaller than a cell.
            Missing cells never count. Polygons are moved into the grid's CRS. Read the warnings.
            """)
        .thatOnly(Effect.READS)
        .handling(ZonalRequest.class, this::answer);
  }

  private Answer answer(Call call, ZonalRequest request) throws IOException, InterruptedException {
    List<Metric> metrics = request.wanted();
    Polygons polygons = polygons(call, request.polygonsText(), request.layer());
    Features features = polygons.features();
    try (Slots.Slot _ = grids.slot()) {
      Selection selection = select(request.grid(), features);
      Layers layers = Layers.of(selection, request.by());
      requireRoom(call, (long) features.geometries().size() * layers.stepCount(), metrics.size());
      Placement placement = Placement.of(features, selection.grid(), grids.pool());
      Supplier<Weigher> weighers =
          () -> new Weigher(placement.tiling(), request.convention(), request.cellArea());
      Figures figures =
          new Survey(selection.grid(), placement, layers, weighers, grids.pool())
              .run(metrics, call.progress());

      List<ZonalTable.Measure> measures =
          IntStream.range(0, metrics.size())
              .mapToObj(
                  index ->
                      new ZonalTable.Measure(
                          request.columnOf(metrics.get(index)), figures.values(index)))
              .toList();
      ZonalTable kept = new ZonalTable(features, layers, measures, request.keepGeometry());
      TableAnswer table =
          scratch.answer(
              call,
              kept,
              kept.withoutGeometry(),
              new Origin(NAME, polygons.grants(), Set.of(), units(request, selection)),
              request.limit(),
              Warnings.of(features, selection, layers, placement, figures, request.convention()));
      List<String> labels = metrics.stream().map(Metric::label).toList();
      return new Answer(
          table,
          request.metric().map(_ -> labels.getFirst()),
          Optional.of(labels).filter(_ -> request.metric().isEmpty()),
          request.convention().label());
    }
  }

  /// A count has no unit, and a sum is over cells or their areas, so it may have another.
  private static Map<String, String> units(ZonalRequest request, Selection selection) {
    Map<String, String> units = new HashMap<>();
    for (Metric metric : request.wanted()) {
      if (metric.kind() != Metric.Kind.COUNT && metric.kind() != Metric.Kind.SUM) {
        selection
            .grid()
            .units()
            .ifPresent(unit -> units.put(request.columnOf(metric).name(), unit));
      }
    }
    return units;
  }

  @Override
  public Count count(Call call, GridRequest request, String polygons)
      throws IOException, InterruptedException {
    Features features = polygons(call, polygons, Optional.empty()).features();
    try (Slots.Slot _ = grids.slot()) {
      Selection selection = select(request, features);
      return new Count(
          selection.grid(),
          LongMath.saturatedMultiply(
              Placement.of(features, selection.grid(), grids.pool()).tiles().size(),
              Layers.slabCount(selection)));
    }
  }

  private Polygons polygons(Call call, String given, Optional<String> layer)
      throws IOException, InterruptedException {
    String text = given.strip();
    if (text.startsWith("{") || text.startsWith("[")) {
      Vectors.requireNoLayer(layer);
      return new Polygons(vectors.inline("the GeoJSON in 'polygons'", text), Set.of());
    }
    if (TABLE_NAME.matcher(text).matches()) {
      Vectors.requireNoLayer(layer);
      Scratch.Read read = scratch.read(call, text, additions.get());
      return new Polygons(GeometryTables.features(text, read.table()), read.grants());
    }
    return new Polygons(vectors.read(call, text, layer), Set.of());
  }

  private Selection select(GridRequest request, Features features)
      throws IOException, InterruptedException {
    // Only a STAC API asks where to search, and finding out means reading every vertex.
    boolean maySearch = request.uri().strip().regionMatches(true, 0, "http", 0, 4);
    Selection selection =
        grids.select(
            maySearch ? SearchArea.of(features).map(request::near).orElse(request) : request);
    Plane plane = selection.grid().plane();
    if (selection.indices(plane.xDimension()).length < plane.x().size()
        || selection.indices(plane.yDimension()).length < plane.y().size()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "Argument 'select' cannot name '%s' or '%s': the polygons say where to look.",
          plane.x().name(),
          plane.y().name());
    }
    return selection;
  }

  private void requireRoom(Call call, long rows, int metrics) {
    if (rows > MOST_ROWS) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "The answer would have %,d rows, and may have %,d.",
              rows,
              MOST_ROWS)
          .next("Narrow time, or ask about fewer polygons.");
    }
    scratch.requireRoom(call, rows * metrics * Double.BYTES);
  }
}
