package dev.weir.grids.cf;

import dev.weir.grids.Crs;
import dev.weir.grids.CrsBuilder;
import dev.weir.grids.Georeference;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// Finds the CRS that a variable or its group declares.
final class DeclaredCrs {
  private static final List<String> GEOZARR =
      List.of(
          "/geozarr/crs",
          "/geozarr/spatial_reference/crs",
          "/proj:code",
          "/proj:epsg",
          "/proj:wkt2",
          "/proj:projjson");
  private static final List<String> GDAL = List.of("/_CRS/wkt", "/_CRS/url");
  private static final List<String> GRID_MAPPING =
      List.of("/crs_wkt", "/spatial_ref", "/epsg_code");

  private static final Pattern MAPPING =
      Pattern.compile("(?<!\\S)([^\\s:]++)\\s*+:((?:\\s*+[^\\s:]++(?!\\s*+:))++)");

  private DeclaredCrs() {}

  static Georeference of(Variable variable) throws IOException, InterruptedException {
    Optional<Variable> mapping = gridMapping(variable);
    if (mapping.filter(each -> each.text("grid_mapping_name").startsWith("rotated")).isPresent()) {
      return Georeference.declared(Optional.empty()).hinderedBy("is on a rotated pole");
    }
    JsonNode group = variable.groupAttributes();
    return Georeference.declared(
        first(variable.attributes(), GEOZARR)
            .or(() -> mapping.flatMap(each -> first(each.attributes(), GRID_MAPPING)))
            .or(() -> first(variable.attributes(), GDAL))
            .or(() -> first(group, GEOZARR))
            .or(() -> mapping.flatMap(DeclaredCrs::fromParameters)));
  }

  private static Optional<Variable> gridMapping(Variable variable)
      throws IOException, InterruptedException {
    String mappings = variable.text("grid_mapping");
    // In the form "crsA: x y crsB: lat lon", the mapping of the variable's own axes counts.
    List<String> names =
        MAPPING
            .matcher(mappings)
            .results()
            .filter(each -> variable.dimensions().containsAll(Conventions.words(each.group(2))))
            .map(each -> each.group(1))
            .findFirst()
            .map(List::of)
            .orElseGet(() -> Conventions.words(mappings));
    // xarray drops the attribute in many operations, but keeps rioxarray's coordinate.
    if (names.isEmpty()
        && Conventions.words(variable.text("coordinates")).contains("spatial_ref")) {
      return variable.sibling("spatial_ref");
    }
    return names.isEmpty() ? Optional.empty() : variable.sibling(names.getFirst());
  }

  private static Optional<Crs> first(JsonNode attributes, List<String> places) {
    return places.stream()
        .map(attributes::at)
        .map(value -> value.isObject() ? value.toString() : value.asString(""))
        .filter(text -> !text.isBlank())
        .findFirst()
        .map(Crs::parse);
  }

  /// A mapping without WKT. Plain latitudes and longitudes declare nothing that their axes do not.
  private static Optional<Crs> fromParameters(Variable mapping) {
    String method = mapping.text("grid_mapping_name");
    if (Conventions.numbers(mapping, "longitude_of_prime_meridian").stream()
        .anyMatch(each -> each.doubleValue() != 0)) {
      return Optional.of(Crs.unknown(method + " from another meridian"));
    }
    double[] shift =
        Conventions.numbers(mapping, "towgs84").stream().mapToDouble(Number::doubleValue).toArray();
    boolean isGeographic = method.equals("latitude_longitude");
    if (method.isEmpty() || (isGeographic && Arrays.stream(shift).allMatch(each -> each == 0))) {
      return Optional.empty();
    }
    Function<String, Optional<Double>> number =
        name -> Conventions.numbers(mapping, name).stream().findFirst().map(Number::doubleValue);
    CrsBuilder crs = new CrsBuilder(method);
    number
        .apply("earth_radius")
        .or(() -> number.apply("semi_major_axis"))
        .ifPresentOrElse(
            radius ->
                crs.ellipsoid(
                    radius,
                    number
                        .apply("inverse_flattening")
                        .or(
                            () ->
                                number
                                    .apply("semi_minor_axis")
                                    .map(minor -> radius / (radius - minor)))
                        .orElse(0.0)),
            () -> crs.datum(4326));
    crs.datumNamed(mapping.text("horizontal_datum_name"));
    if (shift.length > 0) {
      crs.shift(shift);
    }
    if (isGeographic) {
      return Optional.of(crs.geographic());
    }
    mapping.attributes().propertyNames().stream()
        .filter(CrsBuilder::isParameter)
        .forEach(name -> number.apply(name).ifPresent(value -> crs.parameter(name, value)));
    List<Number> parallels = Conventions.numbers(mapping, "standard_parallel");
    for (int i = 0; i < parallels.size(); i++) {
      crs.parameter("lat_" + (i + 1), parallels.get(i).doubleValue());
    }
    return Optional.of(crs.projected(method, 1));
  }
}
