package dev.weir.grids;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Which grid a call means, and which part of it.
///
/// @param searchArea where a STAC API is searched
/// @param select coordinate values by dimension
/// @param pins indices by dimension
public record GridRequest(
    String uri,
    Optional<String> asset,
    Optional<Bbox> bbox,
    Optional<Bbox> searchArea,
    Optional<TimeWindow> time,
    Map<String, String> select,
    Map<String, Integer> pins,
    Optional<Double> nodata,
    boolean mosaic) {
  public static final String URI_DOC =
      "Path or URL of a Zarr array or group, GeoTIFF, NetCDF file or STAC JSON.";
  public static final String ASSET_DOC = "The variable or STAC asset, if there are several.";
  public static final String TIME_DOC = "Keep these times only.";
  public static final String SELECT_DOC =
      "One coordinate value for other dimensions, as {\"level\": 850}.";
  public static final String NODATA_DOC =
      "The stored value that means missing, in place of the file's own.";
  public static final String MOSAIC_DOC =
      "Join STAC items side by side, newest on top, instead of stacking them in time.";

  public static GridRequest of(
      String uri,
      Optional<String> asset,
      Optional<TimeWindow> time,
      Map<String, String> select,
      Optional<Double> nodata,
      boolean mosaic) {
    return new GridRequest(
        uri,
        asset,
        Optional.empty(),
        Optional.empty(),
        time.filter(window -> window.min().isPresent() || window.max().isPresent()),
        select,
        Map.of(),
        nodata,
        mosaic);
  }

  /// Only the cells whose centres are in the box.
  public GridRequest within(Optional<Bbox> box) {
    if (box.isPresent() && box.get().latMin() > box.get().latMax()) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "lat_min (%s) is greater than lat_max (%s).",
              box.get().latMin(),
              box.get().latMax())
          .next("Swap them.");
    }
    return new GridRequest(uri, asset, box, box, time, select, pins, nodata, mosaic);
  }

  /// Tells a STAC API where to search. It selects no cells.
  public GridRequest near(Bbox area) {
    return new GridRequest(uri, asset, bbox, Optional.of(area), time, select, pins, nodata, mosaic);
  }

  public GridRequest withNodata(Optional<Double> value) {
    return new GridRequest(uri, asset, bbox, searchArea, time, select, pins, value, mosaic);
  }

  public GridRequest pinned(Map<String, Integer> indices) {
    return new GridRequest(uri, asset, bbox, searchArea, time, select, indices, nodata, mosaic);
  }

  /// The stored values that mean missing, given those that the file declares.
  public List<Number> missing(List<Number> declared) {
    return nodata
        .flatMap(value -> Unpacking.number(value.toString()))
        .map(List::of)
        .orElse(declared);
  }
}
