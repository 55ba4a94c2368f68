package dev.weir.grids.tiff;

import dev.weir.grids.Crs;
import dev.weir.grids.CrsBuilder;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// What a GeoTIFF's keys say about its CRS.
final class GeoKeys {
  private static final int MODEL_TYPE = 1024;
  private static final int RASTER_TYPE = 1025;
  private static final int CITATION = 1026;
  private static final int GEOGRAPHIC_CODE = 2048;
  private static final int DATUM_CODE = 2050;
  private static final int MERIDIAN_CODE = 2051;
  private static final int ANGULAR_UNIT = 2054;
  private static final int SEMI_MAJOR_AXIS = 2057;
  private static final int SEMI_MINOR_AXIS = 2058;
  private static final int INVERSE_FLATTENING = 2059;
  private static final int PRIME_MERIDIAN = 2061;
  private static final int TO_WGS84 = 2062;
  private static final int PROJECTED_CODE = 3072;
  private static final int PROJECTED_CITATION = 3073;
  private static final int PROJECTION_CODE = 3074;
  private static final int METHOD = 3075;
  private static final int LINEAR_UNIT = 3076;
  private static final int USER_DEFINED = 32767;
  private static final int METRE = 9001;
  private static final int GREENWICH = 8901;
  private static final Set<Integer> DEGREES = Set.of(0, 9102, 9122);
  private static final Map<Integer, Double> METRES_IN_UNIT =
      Map.of(METRE, 1.0, 9002, 0.3048, 9003, 1200.0 / 3937, 9036, 1000.0);
  private static final String ESRI_WKT = "ESRI PE String = ";

  private static final Map<Integer, String> METHODS =
      Map.of(
          1,
          "transverse_mercator",
          7,
          "mercator",
          8,
          "lambert_conformal_conic",
          9,
          "lambert_conformal_conic",
          10,
          "lambert_azimuthal_equal_area",
          11,
          "albers",
          15,
          "polar_stereographic",
          16,
          "oblique_stereographic",
          24,
          "sinusoidal");

  /// The parameters of a projection, from key 3078 on.
  private static final List<String> PARAMETERS =
      List.of(
          "lat_1", "lat_2", "lon_0", "lat_0", "x_0", "y_0", "lon_0", "lat_0", "x_0", "y_0", "lon_0",
          "lat_0", "x_0", "y_0", "k_0", "k_0", "alpha", "lon_0");

  private static final int FIRST_PARAMETER = 3078;

  private final Map<Integer, Double> numbers = new HashMap<>();
  private final Map<Integer, String> texts = new HashMap<>();
  private double[] shift = {};

  GeoKeys(Directory image) throws IOException, InterruptedException {
    double[] keys = image.reals(Tag.GEO_KEYS);
    double[] doubles = image.reals(Tag.GEO_DOUBLES);
    String text = image.text(Tag.GEO_TEXT);
    for (int at = 4; at + 3 < keys.length; at += 4) {
      int key = (int) keys[at];
      int where = (int) keys[at + 1];
      int value = (int) keys[at + 3];
      if (where == 0) {
        numbers.put(key, (double) value);
      } else if (where == Tag.GEO_DOUBLES.number && value >= 0 && value < doubles.length) {
        numbers.put(key, doubles[value]);
        if (key == TO_WGS84) {
          shift =
              Arrays.stream(doubles)
                  .skip(value)
                  .limit(Math.clamp((long) keys[at + 2], 0, 8))
                  .toArray();
        }
      } else if (where == Tag.GEO_TEXT.number && value >= 0 && value < text.length()) {
        texts.put(
            key,
            text.substring(
                value, Math.clamp(value + (long) keys[at + 2] - 1, value, text.length())));
      }
    }
  }

  /// Whether the tie point names a cell's centre rather than its corner.
  boolean isPixelPoint() {
    return code(RASTER_TYPE) == 2;
  }

  Optional<Crs> crs() {
    boolean isGeographic =
        code(MODEL_TYPE) == 2 || (code(MODEL_TYPE) == 0 && code(PROJECTED_CODE) == 0);
    int code = code(isGeographic ? GEOGRAPHIC_CODE : PROJECTED_CODE);
    if (code != 0 && code != USER_DEFINED) {
      Crs crs = Crs.epsg(code);
      // A unit beside the code overrides the code's own.
      Double metres = isGeographic ? null : METRES_IN_UNIT.get(code(LINEAR_UNIT));
      return Optional.of(
          metres == null || crs.mayBeIn(metres)
              ? crs
              : Crs.unknown(crs.label() + " in another unit"));
    }
    String citation =
        texts.getOrDefault(PROJECTED_CITATION, texts.getOrDefault(CITATION, "user-defined"));
    if (citation.startsWith(ESRI_WKT)) {
      return Optional.of(Crs.parse(citation.substring(ESRI_WKT.length())));
    }
    return code == 0 && code(MODEL_TYPE) != 1 && code(MODEL_TYPE) != 2
        ? Optional.empty()
        : Optional.of(defined(citation, isGeographic));
  }

  private Crs defined(String name, boolean isGeographic) {
    CrsBuilder crs = new CrsBuilder(name);
    if (code(GEOGRAPHIC_CODE) != 0 && code(GEOGRAPHIC_CODE) != USER_DEFINED) {
      crs.datum(code(GEOGRAPHIC_CODE));
    } else if (code(DATUM_CODE) >= 6120 && code(DATUM_CODE) <= 6765) {
      // In this range, a datum's number is 2000 more than that of its geographic system.
      crs.datum(code(DATUM_CODE) - 2000);
    } else if (numbers.containsKey(SEMI_MAJOR_AXIS)) {
      crs.ellipsoid(
          number(SEMI_MAJOR_AXIS),
          numbers.containsKey(SEMI_MINOR_AXIS)
              ? number(SEMI_MAJOR_AXIS) / (number(SEMI_MAJOR_AXIS) - number(SEMI_MINOR_AXIS))
              : number(INVERSE_FLATTENING));
    }
    if (shift.length > 0) {
      crs.shift(shift);
    }
    if (number(PRIME_MERIDIAN) != 0
        || !Set.of(0, GREENWICH, USER_DEFINED).contains(code(MERIDIAN_CODE))
        || !DEGREES.contains(code(ANGULAR_UNIT))
        || (!isGeographic && numbers.containsKey(LINEAR_UNIT) && code(LINEAR_UNIT) != METRE)) {
      return Crs.unknown(name);
    }
    if (isGeographic) {
      return crs.geographic();
    }
    // EPSG numbers the UTM zones from 16001 in the north, and from 16101 in the south.
    int zone = code(PROJECTION_CODE) - 16000;
    if (zone > 0 && zone <= 160 && zone % 100 >= 1 && zone % 100 <= 60) {
      crs.utmZone(zone % 100, zone > 100 ? 10_000_000 : 0);
      return crs.projected("transverse_mercator", 1);
    }
    for (int i = 0; i < PARAMETERS.size(); i++) {
      if (numbers.containsKey(FIRST_PARAMETER + i)) {
        crs.parameter(PARAMETERS.get(i), number(FIRST_PARAMETER + i));
      }
    }
    return crs.projected(METHODS.getOrDefault(code(METHOD), ""), 1);
  }

  private double number(int key) {
    return numbers.getOrDefault(key, 0.0);
  }

  private int code(int key) {
    return (int) number(key);
  }
}
