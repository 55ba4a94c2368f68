package dev.weir.grids.tools;

import static dev.weir.grids.GridRequest.ASSET_DOC;
import static dev.weir.grids.GridRequest.MOSAIC_DOC;
import static dev.weir.grids.GridRequest.NODATA_DOC;
import static dev.weir.grids.GridRequest.SELECT_DOC;
import static dev.weir.grids.GridRequest.TIME_DOC;
import static dev.weir.grids.GridRequest.URI_DOC;
import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.grids.Bbox;
import dev.weir.grids.GridArguments;
import dev.weir.grids.GridRequest;
import dev.weir.grids.PolygonChunks;
import dev.weir.grids.TimeWindow;
import dev.weir.scratch.Grant;
import dev.weir.scratch.Origin;
import dev.weir.scratch.Scratch;
import dev.weir.scratch.SqlAdditions;
import dev.weir.scratch.TableAnswer;
import dev.weir.tool.Call;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// The tools that describe a grid, and read windows and points of it.
public record GridTools(
    GridReader reader, PolygonChunks polygons, Scratch scratch, SqlAdditions sql) {
  private static final String READ_REGION = "read_region";
  private static final String POINT_SERIES = "extract_point_timeseries";
  static final String BBOX_DOC =
      "Keep cells whose centre is in this box of degrees, whatever the grid's CRS.";

  record DescribeRequest(
      @Doc(URI_DOC) String uri,
      @Doc("One variable or STAC asset. By default, all.") Optional<String> asset,
      @Doc("Where to search a STAC API.") Optional<Bbox> bbox,
      @Doc("Which STAC items to take.") Optional<TimeWindow> time,
      @Doc(MOSAIC_DOC) @Default("false") boolean mosaic)
      implements GridArguments {}

  record EstimateRequest(
      @Doc(URI_DOC) String uri,
      @Doc(BBOX_DOC) Optional<Bbox> bbox,
      @Doc("In place of bbox, as zonal_stats takes them.") Optional<String> polygons,
      @Doc(TIME_DOC) Optional<TimeWindow> time,
      @Doc(ASSET_DOC) Optional<String> asset,
      @Doc(SELECT_DOC) @Default("{}") Map<String, String> select,
      @Doc("Changes no estimate.") Optional<Double> nodata,
      @Doc(MOSAIC_DOC) @Default("false") boolean mosaic,
      @Doc("Changes no estimate.") @Range(max = TableAnswer.LARGEST_LIMIT) Optional<Integer> limit)
      implements GridArguments {}

  record RegionRequest(
      @Doc(URI_DOC) String uri,
      @Doc(BBOX_DOC) Optional<Bbox> bbox,
      @Doc(TIME_DOC) Optional<TimeWindow> time,
      @Doc(ASSET_DOC) Optional<String> asset,
      @Doc(SELECT_DOC) @Default("{}") Map<String, String> select,
      @Doc(NODATA_DOC) Optional<Double> nodata,
      @Doc(MOSAIC_DOC) @Default("false") boolean mosaic,
      @Doc(TableAnswer.LIMIT_DOC) @Range(max = TableAnswer.LARGEST_LIMIT) Optional<Integer> limit)
      implements GridArguments {}

  record PointsRequest(
      @Doc(URI_DOC) String uri,
      @Doc("The points, in WGS 84 degrees.") @Default("[]") @Range(max = 1_000_000)
          List<Points.Given> points,
      @Doc("In place of points: a table_handle with columns lon, lat and perhaps id.")
          Optional<String> pointsTable,
      @Doc("With lat, in place of points: a single point.") Optional<Double> lon,
      @Doc("See lon.") Optional<Double> lat,
      @Doc("The cell that contains the point, or the four nearest centres weighted by 1/distance.")
          @Default("nearest")
          Series.Method method,
      @Doc(TIME_DOC) Optional<TimeWindow> time,
      @Doc(ASSET_DOC) Optional<String> asset,
      @Doc(SELECT_DOC) @Default("{}") Map<String, String> select,
      @Doc(NODATA_DOC) Optional<Double> nodata,
      @Doc(MOSAIC_DOC) @Default("false") boolean mosaic,
      @Doc("A grid's one column of values. Choose a variable with asset.") @Default("value")
          String valueCol,
      @Doc(TableAnswer.LIMIT_DOC) @Range(max = TableAnswer.LARGEST_LIMIT) Optional<Integer> limit)
      implements GridArguments {}

  record Described(List<Description> metadata) {}

  record Estimated(List<GridReader.Cost> estimate) {}

  record Sampled(@JsonUnwrapped TableAnswer table, String method) {}

  public List<Tool> tools() {
    return List.of(
        Tool.named("describe_dataset", Toolset.GRIDS)
            .describedAs(
                """
                Describes a grid without reading its cells: shape, chunks, type, CRS, dimensions,
                extent, time range, units and nodata. For a group or a STAC source, each variable or
                asset. Call it before reading.\
                """)
            .thatOnly(Effect.READS)
            .handling(DescribeRequest.class, (_, request) -> describe(request)),
        Tool.named("estimate_cost", Toolset.GRIDS)
            .describedAs(
                """
                Counts the chunks, uncompressed bytes and cells that reading a box, or zonal_stats
                over polygons, would take. Reads no cells.\
                """)
            .thatOnly(Effect.READS)
            .handling(EstimateRequest.class, this::estimate),
        Tool.named(READ_REGION, Toolset.GRIDS)
            .describedAs(
                """
                Reads the cells of a grid in a box and a time window: a column per dimension, then
                value (unpacked; null if missing). Coordinates are cell centres. Time is in epoch
                seconds, and again as time_iso. To summarise areas, use zonal_stats.\
                """)
            .thatOnly(Effect.READS)
            .handling(RegionRequest.class, this::region),
        Tool.named(POINT_SERIES, Toolset.GRIDS)
            .describedAs(
                """
                Reads a grid at points, over time and any other dimension: id, time, lat, lon, value.
                lat and lon are the centre of the cell that was read. Give all points in one call.\
                """)
            .thatOnly(Effect.READS)
            .handling(PointsRequest.class, this::series));
  }

  private Described describe(DescribeRequest request) throws IOException, InterruptedException {
    return new Described(reader.describe(request.grid()));
  }

  private Estimated estimate(Call call, EstimateRequest request)
      throws IOException, InterruptedException {
    GridRequest grid = request.grid();
    if (request.polygons().isEmpty()) {
      return new Estimated(List.of(reader.estimate(grid)));
    }
    if (request.bbox().isPresent()) {
      throw Refusal.of(INVALID_ARGUMENT, "Give bbox or polygons, not both.");
    }
    PolygonChunks.Count count = polygons.count(call, grid, request.polygons().get());
    return new Estimated(
        List.of(GridReader.Cost.of(count.grid(), count.chunks(), Optional.empty())));
  }

  private TableAnswer region(Call call, RegionRequest request)
      throws IOException, InterruptedException {
    GridReader.Read read = reader.window(call, request.grid());
    return scratch.answer(
        call,
        read.table(),
        Origin.of(READ_REGION).withUnits(read.units()),
        request.limit(),
        read.warnings());
  }

  private Sampled series(Call call, PointsRequest request)
      throws IOException, InterruptedException {
    if (!request.valueCol().equalsIgnoreCase("value")) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "A grid has no column '%s': its cells are in 'value'.",
              request.valueCol())
          .next("Leave value_col out, and choose a variable with asset.");
    }
    long forms =
        Stream.of(
                !request.points().isEmpty(),
                request.pointsTable().isPresent(),
                request.lon().isPresent())
            .filter(isGiven -> isGiven)
            .count();
    if (forms != 1 || request.lon().isPresent() != request.lat().isPresent()) {
      throw Refusal.of(
          INVALID_ARGUMENT, "Give exactly one of: points, points_table, or both lon and lat.");
    }
    Set<Grant> grants = Set.of();
    Points points;
    if (request.pointsTable().isPresent()) {
      Scratch.Read table = scratch.read(call, request.pointsTable().get(), sql);
      grants = table.grants();
      points = Points.of(request.pointsTable().get(), table.table());
    } else {
      points =
          request.points().isEmpty()
              ? Points.single(request.lon().orElseThrow(), request.lat().orElseThrow())
              : Points.listed(request.points());
    }
    GridReader.Read read = reader.series(call, request.grid(), points, request.method());
    return new Sampled(
        scratch.answer(
            call,
            read.table(),
            new Origin(POINT_SERIES, grants, Set.of(), read.units()),
            request.limit(),
            read.warnings()),
        request.method().name().toLowerCase(Locale.ROOT));
  }
}
