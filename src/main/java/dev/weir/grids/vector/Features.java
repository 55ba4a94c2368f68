package dev.weir.grids.vector;

import dev.weir.table.Column;
import dev.weir.table.Geometries;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import org.locationtech.jts.io.ParseException;

/// A layer of features in the order of their file.
///
/// @param source what to call the layer in a message
/// @param geometries one for each row of `attributes`, as well-known binary; [Wkb#ABSENT] for none
/// @param crs the declared coordinate system, as a code such as `EPSG:4326` or as well-known text
public record Features(
    String source, Table attributes, List<byte[]> geometries, Optional<String> crs) {
  /// Longitude and latitude on WGS 84.
  static final Optional<String> LON_LAT = Optional.of("EPSG:4326");

  /// The refusal for a feature whose geometry cannot be decoded.
  public Refusal damagedAt(int feature) {
    return new Malformed("the geometry of feature %d is malformed", feature + 1).in(source);
  }

  /// A feature's geometry as the cell of a `GEOMETRY` column.
  public Value geometryCell(int feature) {
    byte[] binary = geometries.get(feature);
    try {
      return binary.length == 0 ? Value.NULL : Value.of(Geometries.text(Wkb.read(binary)));
    } catch (ParseException | IllegalArgumentException _) {
      throw damagedAt(feature);
    }
  }

  public long geometryBytes() {
    return geometries.stream().mapToLong(binary -> binary.length + 24).sum();
  }

  /// The attributes' columns, renamed where they would clash with `taken`.
  public List<Column> columnsBeside(List<Column> taken) {
    return Columns.distinct(attributes.columns(), taken);
  }
}
