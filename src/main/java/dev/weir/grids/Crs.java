package dev.weir.grids;

import com.google.common.primitives.Doubles;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.locationtech.proj4j.CRSFactory;
import org.locationtech.proj4j.CoordinateReferenceSystem;
import org.locationtech.proj4j.CoordinateTransformFactory;
import org.locationtech.proj4j.Proj4jException;
import org.locationtech.proj4j.io.Proj4FileReader;
import org.locationtech.proj4j.proj.MercatorProjection;
import org.locationtech.proj4j.proj.Projection;

/// A coordinate reference system, with x always first.
///
/// A system that cannot be converted can still be named and compared. It is refused only when a
/// position has to move into it or out of it.
public final class Crs {
  public static final Crs WGS84 =
      new Crs("EPSG:4326", Optional.of("+proj=longlat +datum=WGS84"), true);

  private static final Pattern CODE =
      Pattern.compile(
          "(?:EPSG:|urn:ogc:def:crs:EPSG:[\\d.]*:|https?://www.opengis.net/def/crs/EPSG/[\\d.]+/|\\+init=epsg:)?(\\d{4,6})",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern CRS84 =
      Pattern.compile("(?:(?:urn:)?OGC:.*|https?://.*/)?CRS:?84|WGS ?84", Pattern.CASE_INSENSITIVE);

  /// The library takes a unit that it does not know, such as the link, for the metre.
  private static final Pattern RARE_UNIT =
      Pattern.compile("\\+units=(?!(m|km|ft|us-ft|degrees?)( |$))");

  /// Systems that the library and PROJ put kilometres apart. It takes the grads of the first eight
  /// for degrees.
  private static final Set<Integer> MISDEFINED =
      Set.of(
          4807, 4810, 4811, 4816, 4819, 4821, 4901, 4902, 3973, 3974, 6996, 6997, 26591, 26592,
          29871, 29872, 29873);

  private static final Pattern UNIT =
      Pattern.compile("\\+units=(\\S+)|\\+to_meter=([\\d.]+(?:E-?\\d+)?)");

  private static final Map<Integer, Crs> BY_CODE = new ConcurrentHashMap<>();

  private final String label;
  private final Optional<String> parameters;
  private final boolean isGeographic;

  Crs(String label, Optional<String> parameters, boolean isGeographic) {
    this.label = label;
    this.parameters = parameters;
    this.isGeographic = isGeographic;
  }

  public static Crs epsg(int code) {
    return code == 4326 ? WGS84 : BY_CODE.computeIfAbsent(code, Crs::lookUp);
  }

  /// From an EPSG code in any usual spelling, WKT 1 or 2, PROJJSON or a PROJ string.
  public static Crs parse(String given) {
    String text = given.strip();
    Matcher code = CODE.matcher(text);
    if (code.matches()) {
      return epsg(Integer.parseInt(code.group(1)));
    }
    if (CRS84.matcher(text).matches()) {
      return WGS84;
    }
    if (text.startsWith("+")) {
      return fromParameters(text, text);
    }
    return CrsText.read(text)
        .orElseGet(() -> unknown(text.substring(0, Math.min(text.length(), 80))));
  }

  /// A system that has a name and nothing more.
  public static Crs unknown(String label) {
    return new Crs(label, Optional.empty(), false);
  }

  public static Crs fromParameters(String label, String parameters) {
    // A datum grid is a file, which the library would open without the gate.
    boolean namesFile = parameters.replace("+nadgrids=@null", "").contains("nadgrids");
    return namesFile
        ? unknown(label)
        : new Crs(
            label,
            Optional.of(parameters.replace("+type=crs", "").strip()),
            parameters.matches(".*\\+proj=(longlat|latlong).*"));
  }

  private static Crs lookUp(int code) {
    String label = "EPSG:" + code;
    String[] found = new Proj4FileReader().getParameters(label);
    return found == null || MISDEFINED.contains(code)
        ? unknown(label)
        : fromParameters(label, Datums.corrected(code, String.join(" ", found)));
  }

  /// Such as `EPSG:32633`, or the system's name if it has no code.
  public String label() {
    return label;
  }

  public boolean isGeographic() {
    return isGeographic;
  }

  /// The longitude in the middle of its map.
  public double centralMeridian() {
    return isGeographic ? 0 : system().getProjection().getProjectionLongitudeDegrees();
  }

  /// Whether x and y may be in a unit of this many metres. The two kinds of feet count as one.
  public boolean mayBeIn(double metres) {
    if (parameters.isEmpty() || isGeographic) {
      return !isGeographic;
    }
    Matcher unit = UNIT.matcher(parameters.get());
    double own =
        !unit.find()
            ? 1
            : unit.group(1) != null
                ? Lengths.metresIn(unit.group(1)).orElse(metres)
                : Objects.requireNonNullElse(Doubles.tryParse(unit.group(2)), metres);
    return Math.abs(own / metres - 1) < 1e-5;
  }

  Optional<String> parameters() {
    return parameters;
  }

  /// A new transform, for one thread.
  public Transform transformTo(Crs target) {
    if (equals(target) || (isDegreesOnWgs84() && target.isDegreesOnWgs84())) {
      return Transform.IDENTITY;
    }
    CoordinateReferenceSystem from = system();
    CoordinateReferenceSystem to = target.system();
    Transform transform = new Transform(new CoordinateTransformFactory().createTransform(from, to));
    return !isGeographic && !target.isGeographic && leavesInPlace(transform, from.getProjection())
        ? Transform.IDENTITY
        : transform;
  }

  /// One projection has many spellings. Going out of one and into another would move a vertex off
  /// the cell edge on which it was drawn, so they are compared by what they do.
  private static boolean leavesInPlace(Transform transform, Projection projection) {
    double x = projection.getFalseEasting() * projection.getFromMetres();
    double y = projection.getFalseNorthing() * projection.getFromMetres();
    double[] probes = {x + 20_000, y + 10_000, x - 50_000, y + 900_000, x + 70_000, y - 400_000};
    double[] moved = probes.clone();
    transform.apply(moved);
    return IntStream.range(0, probes.length).allMatch(i -> Math.abs(moved[i] - probes[i]) < 1e-3);
  }

  private boolean isDegreesOnWgs84() {
    String text = parameters.orElse("");
    return isGeographic && !text.contains("+pm=") && Datums.isLikeWgs84(text);
  }

  private CoordinateReferenceSystem system() {
    String text = parameters.orElseThrow(() -> unsupported("its definition is not known"));
    if (!Datums.hasKnownShift(text)) {
      throw unsupported("the shift of its datum from WGS 84 is not known, or differs by region");
    }
    if (RARE_UNIT.matcher(text).find()) {
      throw unsupported("its unit is not supported");
    }
    try {
      CoordinateReferenceSystem system = new CRSFactory().createFromParameters(label, text);
      // The library's polyconic is kilometres off.
      if (!isGeographic && (!system.getProjection().hasInverse() || text.contains("+proj=poly"))) {
        throw unsupported("its projection is not supported");
      }
      if (system.getProjection() instanceof MercatorProjection map && text.contains("+lat_ts=")) {
        applyTrueScale(map);
      }
      return system;
    } catch (Proj4jException | IllegalArgumentException | NoSuchElementException _) {
      throw unsupported("its projection is not supported");
    }
  }

  /// The library's Mercator ignores its standard parallel.
  private static void applyTrueScale(MercatorProjection map) {
    double latitude = map.getTrueScaleLatitude();
    if (latitude != 0) {
      double sine = Math.sin(latitude);
      map.setScaleFactor(
          Math.cos(latitude)
              / Math.sqrt(1 - map.getEllipsoid().getEccentricitySquared() * sine * sine));
      map.initialize();
    }
  }

  private Refusal unsupported(String reason) {
    return Refusal.of(
            CommonCode.UNSUPPORTED,
            "Positions cannot be converted to or from the CRS '%s': %s.",
            label,
            reason)
        .next("Give the file its EPSG code, or reproject it to a common one such as EPSG:4326.");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Crs crs
        && parameters.equals(crs.parameters)
        && (parameters.isPresent() || label.equals(crs.label));
  }

  @Override
  public int hashCode() {
    return parameters.hashCode();
  }

  @Override
  public String toString() {
    return label;
  }
}
