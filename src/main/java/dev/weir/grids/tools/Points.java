package dev.weir.grids.tools;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.grids.Bbox;
import dev.weir.grids.Unpacking;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Doc;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/// The places at which a grid is read, in degrees.
///
/// @param idColumn absent for the single point that is given as `lon` and `lat`
record Points(List<Place> places, Optional<Column> idColumn) {
  /// A place with NaN for a coordinate is nowhere.
  record Place(Value id, double lon, double lat) {
    Place {
      if (Double.isInfinite(lon) || Double.isInfinite(lat)) {
        throw Refusal.of(INVALID_ARGUMENT, "The point %s has an infinite coordinate.", id.text());
      }
    }
  }

  record Given(
      @Doc("Degrees east.") double lon,
      @Doc("Degrees north.") double lat,
      @Doc("Echoed in the rows. By default, the position from 0.") Optional<JsonNode> id) {}

  static Points single(double lon, double lat) {
    return new Points(List.of(new Place(Value.of(0), lon, lat)), Optional.empty());
  }

  static Points listed(List<Given> given) {
    boolean areNumbered =
        given.stream()
            .flatMap(point -> point.id().stream())
            .allMatch(id -> id.isIntegralNumber() && id.canConvertToLong());
    List<Place> places = new ArrayList<>();
    for (Given point : given) {
      String id =
          point
              .id()
              .map(each -> each.isString() ? each.asString() : each.toString())
              .orElse(Integer.toString(places.size()));
      places.add(
          new Place(
              areNumbered ? Value.of(Long.parseLong(id)) : Value.of(id), point.lon(), point.lat()));
    }
    return new Points(places, Optional.of(new Column("id", areNumbered ? "BIGINT" : "VARCHAR")));
  }

  static Points of(String name, Table table) {
    List<String> names =
        table.columns().stream().map(column -> column.name().toLowerCase(Locale.ROOT)).toList();
    int id = names.indexOf("id");
    int lon = names.indexOf(names.contains("lon") ? "lon" : "longitude");
    int lat = names.indexOf(names.contains("lat") ? "lat" : "latitude");
    if (lon < 0 || lat < 0) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "points_table needs the columns lon and lat, and %s has: %s.",
              name,
              String.join(", ", names))
          .next(
              "Rename them with run_sql, as SELECT name AS id, x AS lon, y AS lat, and pass its"
                  + " handle.");
    }
    List<Place> places =
        LongStream.range(0, table.rowCount())
            .mapToObj(
                row ->
                    new Place(
                        id < 0 ? Value.of(row) : table.cell(row, id),
                        degrees(table.cell(row, lon)),
                        degrees(table.cell(row, lat))))
            .toList();
    return new Points(
        places, Optional.of(new Column("id", id < 0 ? "BIGINT" : table.columns().get(id).type())));
  }

  private static double degrees(Value cell) {
    if (cell instanceof Value.Real(double number)) {
      return number;
    }
    return cell.isNull()
        ? Double.NaN
        : Unpacking.number(cell.text())
            .orElseThrow(
                () ->
                    Refusal.of(
                        INVALID_ARGUMENT,
                        "points_table has '%s' where lon and lat must be numbers.",
                        cell.text()))
            .doubleValue();
  }

  /// The box around them, if any is somewhere.
  Optional<Bbox> box() {
    List<Place> found =
        places.stream().filter(place -> !Double.isNaN(place.lon() + place.lat())).toList();
    DoubleSummaryStatistics lons = found.stream().mapToDouble(Place::lon).summaryStatistics();
    DoubleSummaryStatistics lats = found.stream().mapToDouble(Place::lat).summaryStatistics();
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(new Bbox(lons.getMin(), lats.getMin(), lons.getMax(), lats.getMax()));
  }
}
