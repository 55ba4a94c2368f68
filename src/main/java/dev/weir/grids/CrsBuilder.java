package dev.weir.grids;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/// Puts a CRS together from the parts in which WKT, GeoTIFF keys and CF attributes describe one.
/// Any part that it does not know makes the whole unknown.
public final class CrsBuilder {
  /// Each PROJ parameter, then its other names, all without punctuation.
  private static final Map<String, String> PARAMETERS =
      synonyms(
          """
          x_0 falseeasting eastingatfalseorigin
          y_0 falsenorthing northingatfalseorigin
          lon_0 centralmeridian longitudeofnaturalorigin longitudeoffalseorigin longitudeofcenter \
          longitudeoforigin longitudeofcentralmeridian longitudeofprojectionorigin \
          straightverticallongitudefrompole
          lat_0 latitudeoforigin latitudeofnaturalorigin latitudeoffalseorigin latitudeofcenter \
          latitudeofprojectionorigin
          lat_1 standardparallel1 latitudeof1ststandardparallel latitudeofstandardparallel
          lat_2 standardparallel2 latitudeof2ndstandardparallel
          k_0 scalefactor scalefactoratnaturalorigin scalefactoratcentralmeridian \
          scalefactoratprojectionorigin
          """);

  private static final Map<String, String> METHODS =
      synonyms(
          """
          tmerc transversemercator gausskruger
          lcc lambertconformalconic lambertconformalconic1sp lambertconformalconic2sp \
          lambertconicconformal1sp lambertconicconformal2sp
          aea albers albersconicequalarea albersequalarea albersconicalequalarea
          laea lambertazimuthalequalarea
          merc mercator mercator1sp mercator2sp mercatorvarianta mercatorvariantb
          webmerc mercatorauxiliarysphere popularvisualisationpseudomercator
          sinu sinusoidal
          moll mollweide
          sterea obliquestereographic doublestereographic
          stere polarstereographic polarstereographicvarianta polarstereographicvariantb \
          stereographicnorthpole stereographicsouthpole
          """);

  /// The EPSG code of a geographic system, then the names of its datum.
  private static final Map<String, String> DATUMS =
      synonyms(
          """
          4326 wgs1984 wgs84 worldgeodeticsystem1984 worldgeodeticsystem1984ensemble
          4269 northamerican1983 northamericandatum1983
          4258 etrs1989 europeanterrestrialreferencesystem1989
          4277 osgb1936 ordnancesurveyofgreatbritain1936
          4289 amersfoort
          4314 deutscheshauptdreiecksnetz
          4313 belge1972 reseaunationalbelge1972
          4121 ggrs1987 greekgeodeticreferencesystem1987
          4141 israel israel1993
          6983 ig05intermediatedatum ig05intermediatecrs
          6990 ig0512intermediatedatum ig0512intermediatecrs ig052012intermediatedatum
          4318 ngn nationalgeodeticnetwork
          4319 kuwaitutility
          4750 st87ouvea
          4756 vietnam2000
          6311 cyprusgeodeticreferencesystem1993
          """);

  private static final Pattern DATUM_PARAMETER =
      Pattern.compile("\\+(datum|ellps|a|b|towgs84|pm)=\\S+");

  private final String name;
  private final Map<String, Double> parameters = new TreeMap<>();
  private String datum = "";
  private boolean isUnderstood = true;

  public CrsBuilder(String name) {
    this.name = name;
  }

  /// The datum of the geographic system with this EPSG code.
  public void datum(int code) {
    datum =
        DATUM_PARAMETER
            .matcher(Crs.epsg(code).parameters().orElse(""))
            .results()
            .map(each -> each.group())
            .collect(joining(" "));
  }

  /// An inverse flattening of zero or infinity is a sphere.
  public void ellipsoid(double radius, double inverseFlattening) {
    if (inverseFlattening == 0 || Double.isInfinite(inverseFlattening)) {
      datum = "+a=" + radius + " +b=" + radius;
    } else if (radius == 6_378_137 && Math.abs(inverseFlattening - 298.25722) < 1e-4) {
      datum = inverseFlattening > 298.257223 ? "+ellps=WGS84" : "+ellps=GRS80";
    } else {
      datum = "+a=" + radius + " +b=" + radius * (1 - 1 / inverseFlattening);
    }
  }

  /// Replaces the ellipsoid by the whole datum, if we know it by this name.
  public void datumNamed(String datumName) {
    Optional.ofNullable(DATUMS.get(plain(datumName.replaceFirst("^D_", ""))))
        .map(Integer::parseInt)
        .ifPresent(this::datum);
  }

  /// Three or seven numbers, as `+towgs84` takes them.
  public void shift(double[] toWgs84) {
    isUnderstood &=
        (toWgs84.length == 3 || toWgs84.length == 7)
            && Arrays.stream(toWgs84).allMatch(Double::isFinite);
    if (!datum.contains("+datum=") && !datum.contains("+towgs84=")) {
      datum +=
          " +towgs84=" + Arrays.stream(toWgs84).mapToObj(Double::toString).collect(joining(","));
    }
  }

  public static boolean isParameter(String parameter) {
    return PARAMETERS.containsKey(plain(parameter));
  }

  /// In degrees or metres.
  public void parameter(String parameter, double value) {
    String known = PARAMETERS.get(plain(parameter));
    if (known != null && Double.isFinite(value)) {
      parameters.put(known, value);
    } else if (value != 0) {
      isUnderstood = false;
    }
  }

  public void utmZone(int zone, double falseNorthing) {
    parameters.putAll(
        Map.of("lon_0", 6.0 * zone - 183, "k_0", 0.9996, "x_0", 500_000.0, "y_0", falseNorthing));
  }

  public Crs geographic() {
    if (!isUnderstood) {
      return Crs.unknown(name);
    }
    return datum.equals("+datum=WGS84")
        ? Crs.WGS84
        : Crs.fromParameters(name, "+proj=longlat " + datum);
  }

  public Crs projected(String method, double metresPerUnit) {
    String projection = METHODS.get(plain(method));
    if (projection == null || !isUnderstood || datum.isEmpty()) {
      return Crs.unknown(name);
    }
    switch (projection) {
      case "webmerc" -> {
        return metresPerUnit == 1 && parameters.values().stream().allMatch(value -> value == 0)
            ? Crs.epsg(3857)
            : Crs.unknown(name);
      }
      case "lcc" -> {
        parameters.putIfAbsent("lat_1", parameters.getOrDefault("lat_0", 0.0));
        parameters.putIfAbsent("lat_2", parameters.getOrDefault("lat_1", 0.0));
      }
      case "aea" -> parameters.putIfAbsent("lat_2", parameters.getOrDefault("lat_1", 0.0));
      case "merc" ->
          Optional.ofNullable(parameters.remove("lat_1"))
              .ifPresent(latitude -> parameters.put("lat_ts", latitude));
      case "stere" -> {
        double trueScale =
            Objects.requireNonNullElse(
                parameters.remove("lat_1"), parameters.getOrDefault("lat_0", 90.0));
        parameters.put("lat_ts", trueScale);
        parameters.put("lat_0", Math.copySign(90, trueScale));
      }
      default -> {}
    }
    String rest =
        parameters.entrySet().stream()
            .map(
                each ->
                    " +"
                        + each.getKey()
                        + "="
                        + BigDecimal.valueOf(each.getValue()).toPlainString())
            .collect(joining());
    return Crs.fromParameters(
        name, "+proj=" + projection + rest + " " + datum + " +to_meter=" + metresPerUnit);
  }

  private static String plain(String words) {
    return words.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
  }

  private static Map<String, String> synonyms(String table) {
    Map<String, String> meanings = new HashMap<>();
    table
        .lines()
        .map(line -> line.split(" ", -1))
        .forEach(
            words -> Arrays.stream(words).forEach(word -> meanings.put(plain(word), words[0])));
    return meanings;
  }
}
