package dev.weir.grids.stac;

import dev.weir.grids.Calendar;
import dev.weir.grids.Stamp;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Resource;
import dev.weir.table.Value;
import java.util.Map;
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

  /// Whether the catalogue gives the asset a scale or an offset.
  boolean declaresScale(String asset) {
    JsonNode entry = json.path("assets").path(asset);
    JsonNode band = entry.path("raster:bands").path(0);
    return Stream.of(band.path("scale"), entry.path("raster:scale"))
            .anyMatch(scale -> scale.asDouble(1) != 1 && scale.isNumber())
        || Stream.of(band.path("offset"), entry.path("raster:offset"))
            .anyMatch(offset -> offset.asDouble(0) != 0);
  }
}
