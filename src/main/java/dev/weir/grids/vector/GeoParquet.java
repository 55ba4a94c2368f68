package dev.weir.grids.vector;

import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/// Reads GeoParquet with a worker's DuckDB, so that a damaged or hostile file cannot harm the
/// server.
///
/// Attributes come back as a query's rows. Geometries are many and large, so the worker writes them
/// to a file, one a line.
final class GeoParquet {
  private static final int PAGE_ROWS = 250_000;

  /// The name of a column and what the file's `geo` metadata says of it.
  private record Primary(String name, JsonNode metadata) {}

  private final Session session;
  private final Path copy;
  private final Sql file;
  private final Intake intake;

  private GeoParquet(Session session, Path copy, Intake intake) {
    this.session = session;
    this.copy = copy;
    this.intake = intake;
    file = Sql.literal(copy.toString());
  }

  /// `copy` lies in a folder of its own, inside the session's sandbox.
  static Features read(Session session, Path copy, Intake intake)
      throws IOException, InterruptedException {
    try {
      return new GeoParquet(session, copy, intake).features();
    } catch (QueryFailure e) {
      String cause = e.getMessage().lines().findFirst().orElse("").replace(copy.toString(), "it");
      throw new Malformed("it is not readable as Parquet (%s)", cause);
    } catch (JacksonException _) {
      throw new Malformed("its 'geo' metadata is malformed");
    }
  }

  private Features features() throws IOException, InterruptedException {
    List<Value> footer =
        session
            .query(
                Sql.of(
                    "SELECT (SELECT sum(num_rows)::BIGINT FROM parquet_file_metadata(%s)), (SELECT"
                        + " any_value(decode(value)) FROM parquet_kv_metadata(%s) WHERE key ="
                        + " 'geo')",
                    file, file),
                1)
            .rows()
            .row(0);
    long count = ((Value.Int) footer.getFirst()).value();
    intake.expectFeatures(count);
    List<Column> all =
        session
            .query(Sql.of("FROM read_parquet(%s, hive_partitioning = false) LIMIT 0", file), 0)
            .rows()
            .columns();
    intake.expectColumns(all.size());
    Primary primary = primary(footer.getLast(), all);
    Column geometry =
        all.stream()
            .filter(column -> column.name().equals(primary.name()))
            .findFirst()
            .orElseThrow(() -> new Malformed("it lacks its geometry column '%s'", primary.name()));
    // The box beside each geometry is an index, not an attribute.
    String covering = primary.metadata().at("/covering/bbox/xmin/0").asString("");
    List<Column> columns =
        all.stream()
            .filter(column -> !column.equals(geometry) && !column.name().equals(covering))
            .toList();
    readGeometries(geometry);
    return intake.finish(columns, attributes(columns, count), crs(primary.metadata(), geometry));
  }

  /// Parquet's own geometry type needs no `geo` metadata.
  private static Primary primary(Value geo, List<Column> columns) {
    JsonNode metadata = Json.MAPPER.readTree(geo.text());
    String name = metadata.path("primary_column").asString("");
    if (!name.isEmpty()) {
      return new Primary(name, metadata.path("columns").path(name));
    }
    return columns.stream()
        .filter(GeometryTables::isGeometry)
        .findFirst()
        .map(column -> new Primary(column.name(), metadata))
        .orElseThrow(
            () -> new Malformed("it is Parquet without a geometry column, so not GeoParquet"));
  }

  /// No `crs` means longitude and latitude, and a null one that it is unknown.
  private static Optional<String> crs(JsonNode metadata, Column geometry) {
    if (metadata.isMissingNode()) {
      return GeometryTables.crs(geometry).or(() -> Features.LON_LAT);
    }
    JsonNode crs = metadata.path("crs");
    if (crs.isMissingNode() || crs.isNull()) {
      return crs.isNull() ? Optional.empty() : Features.LON_LAT;
    }
    if (crs.has("id")) {
      return Optional.of(crs.at("/id/authority").asString() + ":" + crs.at("/id/code").asString());
    }
    return Optional.of(crs.isString() ? crs.asString() : crs.toString());
  }

  private void readGeometries(Column column) throws IOException, InterruptedException {
    if (!GeometryTables.isGeometry(column) && !column.type().equals("BLOB")) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "The geometries of %s are in a GeoArrow encoding.",
              intake.source())
          .next("Write them as WKB, GeoParquet's default.");
    }
    Path lines = copy.resolveSibling("geometries");
    Sql binary =
        Sql.of(column.type().equals("BLOB") ? "%s" : "ST_AsWKB(%s)", Sql.name(column.name()));
    Runnable check = () -> intake.expectGeometry(lines.toFile().length() * 3 / 4);
    session.execute(
        Sql.of(
            "COPY (SELECT base64(%s) FROM read_parquet(%s, hive_partitioning = false)) TO %s"
                + " (FORMAT csv, HEADER false, QUOTE '')",
            binary, file, Sql.literal(lines.toString())),
        check);
    check.run();
    try (BufferedReader in = Files.newBufferedReader(lines, StandardCharsets.ISO_8859_1)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        intake.addGeometry(Base64.getDecoder().decode(line));
      }
    }
  }

  /// A result is cut at a size, so wide rows take several queries.
  private List<List<Value>> attributes(List<Column> columns, long count)
      throws InterruptedException {
    if (columns.isEmpty()) {
      return Collections.nCopies((int) count, List.of());
    }
    List<List<Value>> rows = new ArrayList<>();
    Result page;
    do {
      page =
          session.query(
              Sql.of(
                  "SELECT %s FROM read_parquet(%s, hive_partitioning = false) LIMIT %s OFFSET %s",
                  Sql.list(columns, column -> Sql.name(column.name())),
                  file,
                  Sql.number(PAGE_ROWS + 1),
                  Sql.number(rows.size())),
              PAGE_ROWS);
      page.rows().rows().forEach(row -> rows.add(intake.admit(row)));
    } while (page.hasMore());
    return rows;
  }
}
