package dev.weir.grids.stac;

import dev.weir.grids.Calendar;
import dev.weir.grids.Stamp;
import dev.weir.grids.cf.Conventions;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Resource;
import dev.weir.table.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// One STAC Item, with the file from which its hrefs start.
record Item(Resource holder, JsonNode json) {
  private static final Pattern GRID_HREF =
      Pattern.compile(".*\\.(tiff?|gtiff|nc4?|zarr)([/?].*)?", Pattern.CASE_INSENSITIVE);

  String id() {
    return json.path("id").asString(holder.name());
  }

  /// In epoch seconds.
  double time() {
    JsonNode properties = json.path("properties");
    String written =
        properties
            .path(properties.hasNonNull("datetime") ? "datetime" : "start_datetime")
            .asString("");
    if (Stamp.parse(written, Calendar.PROLEPTIC_GREGORIAN)
            .map(Stamp::epochSeconds)
            .orElse(Value.NULL)
        instanceof Value.Real(double seconds)) {
      return seconds;
    }
    throw new Damaged("its item '" + id() + "' has no datetime").in(holder.name());
  }

  /// The assets that are grids, as thumbnails and metadata are not.
  Stream<String> gridNames() {
    return json.path("assets")
        .propertyStream()
        .filter(asset -> GRID_HREF.matcher(asset.getValue().path("href").asString("")).matches())
        .map(Map.Entry::getKey);
  }

  boolean has(String asset) {
    return json.path("assets").path(asset).path("href").isString();
  }

  Resource file(String asset) {
    return holder.sibling(json.path("assets").path(asset).path("href").asString());
  }

  /// What the catalogue says of one band's stored numbers.
  record Band(double scale, double offset, Optional<Double> nodata) {
    boolean isPacked() {
      return scale != 1 || offset != 0;
    }
  }

  /// The asset's bands, as STAC 1.0 or 1.1 lists them, or one that stands for all. A band inherits
  /// from its asset, but what an asset says overrides the bands that the item lists for all.
  List<Band> bands(String asset) {
    JsonNode entry = json.path("assets").path(asset);
    JsonNode own = entry.path(entry.has("raster:bands") ? "raster:bands" : "bands");
    JsonNode listed = own.isMissingNode() ? json.path("properties").path("bands") : own;
    return (listed.isEmpty() ? Stream.of(entry) : listed.valueStream())
        .map(band -> own.isMissingNode() ? band(entry, band) : band(band, entry))
        .toList();
  }

  private Band band(JsonNode first, JsonNode second) {
    return new Band(
        number(first, second, "scale").orElse(1.0),
        number(first, second, "offset").orElse(0.0),
        number(first, second, "nodata").filter(value -> !value.isNaN()));
  }

  /// The item's properties count last.
  private Optional<Double> number(JsonNode first, JsonNode second, String name) {
    return Stream.of(
            first.path(name),
            first.path("raster:" + name),
            second.path(name),
            second.path("raster:" + name),
            json.path("properties").path(name.equals("nodata") ? name : "raster:" + name))
        .flatMap(value -> Conventions.number(value).stream())
        .map(Number::doubleValue)
        .findFirst();
  }
}
