package dev.weir.grids.zonal;

import dev.weir.grids.GridArguments;
import dev.weir.grids.GridRequest;
import dev.weir.grids.TimeWindow;
import dev.weir.scratch.TableAnswer;
import dev.weir.table.Column;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// The arguments of `zonal_stats`.
record ZonalRequest(
    @Doc(GridRequest.URI_DOC) String gridUri,
    @Doc(
            "A GeoJSON, GeoPackage, Shapefile, FlatGeobuf or GeoParquet file; GeoJSON text; or the"
                + " name of a scratch table with a GEOMETRY column.")
        JsonNode polygons,
    @Doc("max, min, mean, sum or count. Give this or metrics.") Optional<String> metric,
    @Doc("Several at once, a column each. Also stddev, median, mode, and percentiles such as p90.")
        @Default("[]")
        @Range(max = 32)
        List<String> metrics,
    @Doc(
            "Which cells count. centroid: those whose centre is inside. all_touched: those that"
                + " share any area. area_weighted: the same, each by the share covered (not with"
                + " max or min).")
        Convention convention,
    @Doc("Dimensions that get a row per value, as [\"time\"]. Otherwise time is pooled.")
        @Default("[]")
        List<String> by,
    @Doc(GridRequest.ASSET_DOC) Optional<String> asset,
    @Doc(GridRequest.TIME_DOC) Optional<TimeWindow> time,
    @Doc(GridRequest.SELECT_DOC) @Default("{}") Map<String, String> select,
    @Doc(GridRequest.NODATA_DOC) Optional<Double> nodata,
    @Doc(GridRequest.MOSAIC_DOC) @Default("false") boolean mosaic,
    @Doc(
            "For area_weighted on a lon/lat grid: a cell's true area, or its planar one in square"
                + " degrees.")
        @Default("true")
        Weigher.CellArea cellArea,
    @Doc("The layer, if a GeoPackage or a zip has several.") Optional<String> layer,
    @Doc("Keep each polygon in the table_handle, as the column geom.") @Default("false")
        boolean keepGeometry,
    @Doc("Leave out. Choose a variable with asset.") @Default("value") String valueCol,
    @Doc(TableAnswer.LIMIT_DOC) @Range(max = TableAnswer.LARGEST_LIMIT) Optional<Integer> limit)
    implements GridArguments {

  ZonalRequest {
    if (metric.isPresent() == !metrics.isEmpty()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "Give either 'metric' (max, min, mean, sum or count) or 'metrics', a list.");
    }
    if (!valueCol.equalsIgnoreCase("value")) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "Argument 'value_col' can only be 'value', a grid's one column of values.")
          .next("Choose a variable with asset.");
    }
  }

  List<Metric> wanted() {
    return metric
        .map(one -> List.of(Metric.parse(one, "metric", convention)))
        .orElseGet(
            () ->
                metrics.stream()
                    .map(each -> Metric.parse(each, "metrics", convention))
                    .distinct()
                    .toList());
  }

  /// A count of whole cells is a whole number.
  Column columnOf(Metric wanted) {
    boolean isWhole = wanted.kind() == Metric.Kind.COUNT && convention != Convention.AREA_WEIGHTED;
    return new Column(
        metric.isPresent() ? "metric" : wanted.label(), isWhole ? "BIGINT" : "DOUBLE");
  }

  @Override
  public String uri() {
    return gridUri;
  }

  String polygonsText() {
    return polygons.isString() ? polygons.asString() : polygons.toString();
  }
}
