package dev.weir.grids.vector;

import dev.weir.tool.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.MissingNode;

/// Reads GeoJSON (RFC 7946, and the older `crs` member) as a stream, one feature at a time. A
/// document may be a collection, a feature, a bare geometry, or several of these in an array or on
/// lines.
final class GeoJson {
  private static final ObjectReader READER =
      Json.MAPPER
          .reader()
          .with(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /// The members of one object, which may come in any order.
  private static final class Members {
    String type = "";
    @Nullable Coordinates coordinates;
    List<byte[]> geometries = List.of();
    byte[] geometry = Wkb.ABSENT;
    JsonNode id = MissingNode.getInstance();
    JsonNode properties = MissingNode.getInstance();
    boolean hasFeatures;
  }

  private final JsonParser json;
  private final Intake intake;
  private final JsonAttributes properties;
  private Optional<String> crs = Features.LON_LAT;

  private GeoJson(JsonParser json, Intake intake) {
    this.json = json;
    this.intake = intake;
    properties = new JsonAttributes(intake);
  }

  static Features read(InputStream in, Intake intake) throws IOException, InterruptedException {
    try (JsonParser json = READER.createParser(in)) {
      return new GeoJson(json, intake).document();
    } catch (JacksonException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new Malformed(
          "it is not valid JSON%s: %s",
          e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr(),
          e.getOriginalMessage());
    }
  }

  private Features document() throws InterruptedException {
    if (json.nextToken() == null) {
      throw new Malformed("it is empty");
    }
    do {
      features(0);
    } while (json.nextToken() != null);
    return properties.finish(crs);
  }

  private void features(int depth) throws InterruptedException {
    if (json.currentToken() == JsonToken.START_ARRAY) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        feature(depth);
      }
    } else {
      feature(depth);
    }
  }

  private void feature(int depth) throws InterruptedException {
    Members members = object(depth);
    if (members.type.equalsIgnoreCase("FeatureCollection") || members.hasFeatures) {
      if (!members.hasFeatures) {
        throw new Malformed("its FeatureCollection has no 'features'");
      }
      return;
    }
    intake.addGeometry(
        members.type.equalsIgnoreCase("Feature") ? members.geometry : geometry(members));
    properties.add(members.id, members.properties);
  }

  private Members object(int depth) throws InterruptedException {
    if (json.currentToken() != JsonToken.START_OBJECT || depth > Wkb.DEEPEST) {
      throw misplaced("a GeoJSON object");
    }
    Members members = new Members();
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      if (json.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (name) {
        case "type" -> members.type = json.getString();
        case "coordinates" -> members.coordinates = Coordinates.read(json, intake);
        case "geometry" -> members.geometry = geometry(object(depth + 1));
        case "geometries" -> members.geometries = geometries(depth + 1);
        case "id" -> members.id = READER.readTree(json);
        case "properties" -> members.properties = READER.readTree(json);
        case "crs" -> crs = Optional.of(crsName(READER.readTree(json)));
        case "features" -> {
          members.hasFeatures = true;
          features(depth + 1);
        }
        default -> json.skipChildren();
      }
    }
    return members;
  }

  private List<byte[]> geometries(int depth) throws InterruptedException {
    if (json.currentToken() != JsonToken.START_ARRAY) {
      throw misplaced("an array of geometries");
    }
    List<byte[]> members = new ArrayList<>();
    long bytes = 0;
    while (json.nextToken() != JsonToken.END_ARRAY) {
      members.add(geometry(object(depth)));
      bytes += members.getLast().length;
      intake.expectGeometry(bytes);
    }
    return members;
  }

  private byte[] geometry(Members members) {
    String type = members.type.toLowerCase(Locale.ROOT);
    if (type.equals("geometrycollection")) {
      return Wkb.collection(Wkb.COLLECTION, members.geometries);
    }
    Coordinates coordinates = members.coordinates;
    if (coordinates == null) {
      throw misplaced(
          "a Feature, a FeatureCollection, or a geometry with 'type' and 'coordinates'");
    }
    try {
      return switch (type) {
        case "point" -> Wkb.point(coordinates.position());
        case "multipoint" -> Wkb.points(coordinates.line());
        case "linestring" -> Wkb.line(coordinates.line());
        case "multilinestring" -> Wkb.lines(coordinates.lines());
        case "polygon" -> Wkb.polygon(coordinates.lines());
        case "multipolygon" ->
            Wkb.collection(
                Wkb.MULTI_POLYGON,
                coordinates.members().stream().map(part -> Wkb.polygon(part.lines())).toList());
        default -> throw misplaced("a geometry's 'type', such as Polygon");
      };
    } catch (Coordinates.WrongDepth _) {
      throw misplaced("'coordinates' nested as deep as a " + members.type + " has them");
    }
  }

  private static String crsName(JsonNode crs) {
    JsonNode stated = crs.isString() ? crs : crs.at("/properties/name");
    if (stated.isString()) {
      return stated.asString();
    }
    if (crs.at("/properties/code").isValueNode()) {
      return crs.path("type").asString("") + ":" + crs.at("/properties/code").asString();
    }
    throw new Malformed("its 'crs' names no coordinate system, such as EPSG:4326");
  }

  private Malformed misplaced(String expected) {
    return new Malformed(
        "feature %d, near line %d, needs %s",
        intake.count() + 1, json.currentLocation().getLineNr(), expected);
  }
}
