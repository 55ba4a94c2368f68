package dev.weir.grids.vector;

import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Value;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/// Reads one layer of a GeoPackage (OGC 12-128), which is an SQLite database.
final class GeoPackage {
  private static final int HEADER_BYTES = 8;

  /// How many doubles follow the header, by the code in its flags.
  private static final List<Integer> ENVELOPE_DOUBLES = List.of(0, 4, 6, 6, 8);

  private static final int STEPS_BETWEEN_CHECKS = 100_000;

  private record Layer(String table, String geometryColumn, Optional<String> crs) {}

  private GeoPackage() {}

  /// `copy` is ours, so SQLite may put its own files beside it.
  static Features read(Path copy, Optional<String> wanted, Intake intake)
      throws InterruptedException {
    try (Connection database = new SQLiteConfig().createConnection("jdbc:sqlite:" + copy)) {
      confine(database);
      return features(
          database, Layers.choose(layers(database), Layer::table, wanted, intake), intake);
    } catch (SQLException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new Malformed("SQLite reports %s", e.getMessage());
    }
  }

  /// A layer may be a view, and so run the file's own SQL.
  private static void confine(Connection database) throws SQLException {
    try (java.sql.Statement statement = database.createStatement()) {
      statement.execute("PRAGMA trusted_schema = OFF");
      statement.execute("PRAGMA query_only = ON");
    }
    database
        .unwrap(SQLiteConnection.class)
        .setLimit(
            SQLiteLimits.SQLITE_LIMIT_LENGTH, (int) (Intake.MOST_VERTICES * 2 * Double.BYTES));
    ProgressHandler.setHandler(
        database,
        STEPS_BETWEEN_CHECKS,
        new ProgressHandler() {
          @Override
          protected int progress() {
            return Thread.currentThread().isInterrupted() ? 1 : 0;
          }
        });
  }

  private static List<Layer> layers(Connection database) throws SQLException {
    List<Layer> layers = new ArrayList<>();
    try (PreparedStatement statement =
            database.prepareStatement(
                """
                SELECT table_name, column_name, organization, organization_coordsys_id, definition
                FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) ORDER BY 1
                """);
        ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        layers.add(
            new Layer(
                rows.getString(1),
                rows.getString(2),
                crs(rows.getString(3), rows.getInt(4), rows.getString(5))));
      }
    }
    return layers;
  }

  /// The standard spells an unknown system `undefined`, and GDAL as a local one named so.
  private static Optional<String> crs(
      @Nullable String organization, int code, @Nullable String definition) {
    if ("EPSG".equalsIgnoreCase(organization)) {
      return Optional.of("EPSG:" + code);
    }
    return Optional.ofNullable(definition)
        .filter(text -> !text.matches("(?is)(LOCAL_CS\\[\")?undefined.*"));
  }

  private static Features features(Connection database, Layer layer, Intake intake)
      throws SQLException, InterruptedException {
    List<Column> declared = attributes(database, layer);
    intake.expectColumns(declared.size());
    List<String> names =
        Stream.concat(Stream.of(layer.geometryColumn()), declared.stream().map(Column::name))
            .toList();
    // Without NOT INDEXED, SQLite may answer from an index, in its order.
    Sql query =
        Sql.of(
            "SELECT %s FROM %s NOT INDEXED", Sql.list(names, Sql::name), Sql.name(layer.table()));
    List<List<Value>> rows = new ArrayList<>();
    try (PreparedStatement statement = database.prepareStatement(query.text());
        ResultSet results = statement.executeQuery()) {
      while (results.next()) {
        intake.addGeometry(geometry(results.getBytes(1)));
        Value[] row = new Value[declared.size()];
        for (int column = 0; column < row.length; column++) {
          row[column] = value(results.getObject(column + 2), declared.get(column), intake);
        }
        rows.add(intake.admit(List.of(row)));
      }
    }
    List<Column> columns =
        declared.stream()
            .map(column -> isDate(column) ? new Column(column.name(), "VARCHAR") : column)
            .toList();
    return DateColumns.typed(
        intake.finish(columns, rows, layer.crs()), index -> isDate(declared.get(index)));
  }

  private static boolean isDate(Column column) {
    return column.type().equals("DATE");
  }

  /// A key named `fid` only numbers the rows. One of any other name means something to its author.
  private static List<Column> attributes(Connection database, Layer layer) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (PreparedStatement statement =
        database.prepareStatement(
            "SELECT name, upper(type) FROM pragma_table_info(?) WHERE name <> ? COLLATE NOCASE AND"
                + " NOT (pk AND lower(name) = 'fid') ORDER BY cid")) {
      statement.setString(1, layer.table());
      statement.setString(2, layer.geometryColumn());
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          columns.add(new Column(rows.getString(1), type(rows.getString(2))));
        }
      }
    }
    return columns;
  }

  private static String type(String declared) {
    return switch (declared.replaceFirst("\\s*\\(.*", "")) {
      case "BOOLEAN" -> "BOOLEAN";
      case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT" -> "BIGINT";
      case "FLOAT", "DOUBLE", "REAL", "NUMERIC" -> "DOUBLE";
      case "DATE", "DATETIME" -> "DATE";
      case "BLOB" -> "BLOB";
      default -> "VARCHAR";
    };
  }

  /// SQLite lets any column hold any value.
  private static Value value(@Nullable Object cell, Column column, Intake intake) {
    String type = column.type();
    return switch (cell) {
      case null -> Value.NULL;
      case byte[] bytes when type.equals("BLOB") -> Value.Bytes.of(bytes);
      case byte[] bytes when type.equals("VARCHAR") -> Value.of(Value.Bytes.of(bytes).hex());
      case Number number when type.equals("DOUBLE") -> Value.of(number.doubleValue());
      case Number number when type.equals("BOOLEAN") -> Value.of(number.doubleValue() != 0);
      case Number number when type.equals("BIGINT") && !(number instanceof Double) ->
          Value.of(number.longValue());
      case Object any when type.equals("VARCHAR") || isDate(column) -> Value.of(any.toString());
      default ->
          throw new Malformed(
              "attribute '%s' of feature %d is no %s", column.name(), intake.count(), type);
    };
  }

  private static byte[] geometry(byte @Nullable [] blob) {
    if (blob == null) {
      return Wkb.ABSENT;
    }
    if (blob[0] != 'G' || blob[1] != 'P') {
      throw new Malformed("a geometry lacks the GeoPackage header");
    }
    int start = HEADER_BYTES + Double.BYTES * ENVELOPE_DOUBLES.get((blob[3] >> 1) & 0b111);
    return Arrays.copyOfRange(blob, Objects.checkIndex(start, blob.length), blob.length);
  }
}
