package dev.weir.grids;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What is known of the shift from a system's datum to WGS 84, by its PROJ parameters.
///
/// The library has one shift for each datum, from an old edition of the EPSG dataset. The lists
/// here come from comparing those with edition 13.
final class Datums {
  /// Datums that lie within about two metres of WGS 84, which PROJ too takes for the same.
  private static final Pattern LIKE_WGS84 =
      Pattern.compile("\\+datum=(WGS84|NAD83)|\\+towgs84=[0.,]+( |$)|\\+nadgrids=@null");

  /// Datums that are not tied to WGS 84 by name, but whose ellipsoid leaves no doubt.
  private static final Pattern MODERN_ELLIPSOID = Pattern.compile("\\+ellps=(WGS84|GRS80)");

  private static final Pattern SHIFTED = Pattern.compile("\\+towgs84=|\\+datum=(?!NAD27)");
  private static final Pattern SPHERE = Pattern.compile("\\+R=|\\+a=(\\S+) \\+b=\\1( |$)");

  private static final String ISRAEL = "23.772,17.49,17.859,-0.3132,-1.85274,1.67299,-5.4262";

  /// Shifts that are outdated or wrong, each with the right one.
  private static final Map<String, String> REPLACED =
      Map.of(
          // Fatu Iva 72
          "347.103,1078.125,2623.922,-33.8875,70.6773,-9.3943,186.074",
              "347.175,1077.618,2623.677,33.9058,-70.6776,9.4013,186.0647",
          // Pampa del Castillo
          "27.5,14,186.4,0,0,0,0", "-233.43,6.65,173.64",
          // Romania's Stereo 70
          "2.329,-147.042,-92.08,0.309,-0.325,-0.497,5.69",
              "2.329,-147.042,-92.08,-0.309,0.325,0.497,5.69",
          // Austria's MGI (Ferro)
          "682,-203,480,0,0,0,0 +pm=ferro",
              "577.326,90.129,463.919,5.137,1.474,5.297,2.4232 +pm=ferro",
          // Israel 1993
          "-48,55,52,0,0,0,0", ISRAEL);

  /// Israel's IG05 systems, which the library leaves unshifted.
  private static final Set<Integer> IG05 = Set.of(6982, 6983, 6984, 6989, 6990, 6991);

  /// Shifts that lie over 50 m from another that EPSG gives for the same datum.
  private static final List<String> DISPUTED =
      List.of(
          "210,814,289", // Indian 1975
          "214,804,268", // Kalianpur 1937
          "-249,-156,381", // Nahrwan 1967
          "-288,175,-376", // PSAD56
          "-209.3622,-87.8162,404.6198", // Nord Sahara 1959
          "84,274,65", // IGN72 Nuku Hiva
          "403,-81,277"); // Midway 1961

  private Datums() {}

  /// The library's definition of an EPSG code, brought up to date.
  static String corrected(int code, String parameters) {
    String text = IG05.contains(code) ? parameters + " +towgs84=" + ISRAEL : parameters;
    for (Map.Entry<String, String> shift : REPLACED.entrySet()) {
      text = text.replace("+towgs84=" + shift.getKey(), "+towgs84=" + shift.getValue());
    }
    return text;
  }

  static boolean isLikeWgs84(String parameters) {
    return LIKE_WGS84.matcher(parameters).find()
        || (!SHIFTED.matcher(parameters).find() && MODERN_ELLIPSOID.matcher(parameters).find());
  }

  /// A sphere needs none: its latitudes are used as they are.
  static boolean hasKnownShift(String parameters) {
    return Stream.of(SPHERE, LIKE_WGS84, SHIFTED, MODERN_ELLIPSOID)
            .anyMatch(each -> each.matcher(parameters).find())
        && DISPUTED.stream().noneMatch(shift -> parameters.contains("+towgs84=" + shift + ","));
  }
}
