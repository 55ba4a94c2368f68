package dev.weir.grids.vector;

import dev.weir.engine.Sql;
import dev.weir.grids.Crs;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/// Turns features into a table with a geometry column, and such a table back into features.
public final class GeometryTables {
  /// What `ST_Read` and `keep_geometry` call the geometry.
  public static final Column GEOM = new Column("geom", "GEOMETRY");

  private static final Pattern TYPED = Pattern.compile("GEOMETRY\\('(.*)'\\)", Pattern.DOTALL);

  private GeometryTables() {}

  static boolean isGeometry(Column column) {
    return column.type().equals("GEOMETRY") || crs(column).isPresent();
  }

  /// The coordinate system that a column's type names.
  static Optional<String> crs(Column column) {
    Matcher stated = TYPED.matcher(column.type());
    return stated.matches() ? Optional.of(stated.group(1).replace("''", "'")) : Optional.empty();
  }

  /// The column for these features' geometries. Its type carries their coordinate system.
  public static Column column(Features features) {
    return features
        .crs()
        .map(GeometryTables::shortest)
        .map(crs -> new Column(GEOM.name(), "GEOMETRY(" + Sql.literal(crs).text() + ")"))
        .orElse(GEOM);
  }

  private static String shortest(String crs) {
    String label = Crs.parse(crs).label();
    return label.matches("EPSG:\\d+") ? label : crs;
  }

  /// The attributes, then the geometry.
  public static Table table(Features features) {
    List<Column> last = List.of(column(features));
    return new WithGeometry(
        Stream.concat(features.columnsBeside(last).stream(), last.stream()).toList(), features);
  }

  private record WithGeometry(List<Column> columns, Features features) implements Table {
    @Override
    public long rowCount() {
      return features.geometries().size();
    }

    @Override
    public Value cell(long row, int column) {
      return column < columns.size() - 1
          ? features.attributes().cell(row, column)
          : features.geometryCell((int) row);
    }

    @Override
    public long bytes() {
      return features.attributes().bytes() + features.geometryBytes();
    }
  }

  /// The rows of a scratch table, which must have one geometry column.
  public static Features features(String name, Table table) throws InterruptedException {
    Intake intake = new Intake("table " + name);
    intake.expectFeatures(table.rowCount());
    List<Column> columns = new ArrayList<>(table.columns());
    List<Column> geometries = columns.stream().filter(GeometryTables::isGeometry).toList();
    if (geometries.size() != 1) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "Table %s has %d GEOMETRY columns, and polygons need exactly one.",
              name,
              geometries.size())
          .next("Select one with run_sql; ST_GeomFromText makes one from text.");
    }
    int position = columns.indexOf(geometries.getFirst());
    Column geometry = columns.remove(position);
    WKTReader reader = new WKTReader();
    reader.setFixStructure(true);
    List<List<Value>> rows = new ArrayList<>();
    for (long index = 0; index < table.rowCount(); index++) {
      List<Value> row = new ArrayList<>(table.row(index));
      Value text = row.remove(position);
      try {
        intake.addGeometry(text.isNull() ? Wkb.ABSENT : Wkb.write(reader.read(text.text())));
      } catch (ParseException _) {
        throw new Malformed("the geometry in row %d is malformed", index + 1).in(intake.source());
      }
      rows.add(intake.admit(row));
    }
    return intake.finish(columns, rows, crs(geometry));
  }
}
