package dev.weir.grids.vector;

import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.grids.ChunkPool;
import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/// Reads GeoParquet. A worker's DuckDB reads the footer and the attributes, whatever their types,
/// and a damaged file can harm only that worker. Meanwhile [ParquetPages] reads the geometries,
/// which would take several times as long to come through the worker.
final class GeoParquet {
  private static final int PAGE_ROWS = 250_000;

  /// The name of a column and what the file's `geo` metadata says of it.
  private record Primary(String name, JsonNode metadata) {}

  /// The part of a column that lies in one row group.
  private record Chunk(
      long offset, long length, String codec, String encodings, boolean isOptional) {
    static Chunk of(List<Value> row) {
      return new Chunk(
          Long.parseLong(row.get(0).text()),
          Long.parseLong(row.get(1).text()),
          row.get(2).text(),
          row.get(3).text(),
          row.get(4).equals(Value.of(true)));
    }

    boolean isReadable() {
      return ParquetPages.CODECS.contains(codec)
          && ParquetPages.ENCODINGS.containsAll(List.of(encodings.split(", ", -1)));
    }
  }

  private record GeometryColumn(Path file, List<Chunk> chunks) {}

  private final Session session;
  private final ChunkPool pool;
  private final Path copy;
  private final Sql file;
  private final Intake intake;

  private GeoParquet(Session session, ChunkPool pool, Path copy, Intake intake) {
    this.session = session;
    this.pool = pool;
    this.copy = copy;
    this.intake = intake;
    file = Sql.literal(copy.toString());
  }

  /// `copy` lies in a folder of its own, inside the session's sandbox.
  static Features read(Session session, ChunkPool pool, Path copy, Intake intake)
      throws IOException, InterruptedException {
    try {
      return new GeoParquet(session, pool, copy, intake).features();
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
    long count = Long.parseLong(footer.getFirst().text());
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
    GeometryColumn stored = readable(geometry);
    List<List<Value>> rows = new ArrayList<>();
    pool.forEach(
        2,
        Progress.IGNORED,
        () ->
            part -> {
              if (part == 0) {
                rows.addAll(attributes(columns, count));
              } else {
                read(stored);
              }
            });
    return intake.finish(columns, rows, crs(primary.metadata(), geometry));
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

  /// A column in a rare codec or encoding is first written again by the worker, plainly.
  private GeometryColumn readable(Column column) throws InterruptedException {
    if (!GeometryTables.isGeometry(column) && !column.type().equals("BLOB")) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "The geometries of %s are in a GeoArrow encoding.",
              intake.source())
          .next("Write them as WKB, GeoParquet's default.");
    }
    GeometryColumn stored = locate(copy, column);
    if (stored.chunks().stream().allMatch(Chunk::isReadable)) {
      return stored;
    }
    Path plain = copy.resolveSibling("plain.parquet");
    Sql name = Sql.name(column.name());
    session.execute(
        Sql.of(
            "COPY (SELECT %s FROM read_parquet(%s, hive_partitioning = false)) TO %s (COMPRESSION"
                + " uncompressed, PARQUET_VERSION v1)",
            name, file, Sql.literal(plain.toString())),
        () -> intake.expectGeometry(plain.toFile().length()));
    return locate(plain, column);
  }

  private GeometryColumn locate(Path path, Column column) throws InterruptedException {
    Sql source = Sql.literal(path.toString());
    // Some writers put 0 for the offset of a page that they did not write.
    Sql query =
        Sql.of(
            """
            SELECT least(nullif(dictionary_page_offset, 0), nullif(data_page_offset, 0)), total_compressed_size, compression, encodings,
              leaf.repetition_type <> 'REQUIRED'
            FROM (SELECT repetition_type, row_number() OVER (ORDER BY column_id) - 1 AS position
                  FROM parquet_schema(%s) WHERE coalesce(num_children, 0) = 0) AS leaf
            JOIN parquet_metadata(%s) AS chunk ON chunk.column_id = leaf.position
            WHERE path_in_schema = %s AND num_values > 0 ORDER BY row_group_id
            """,
            source, source, Sql.literal(column.name()));
    return new GeometryColumn(
        path,
        session.query(query, Intake.MOST_FEATURES).rows().rows().stream().map(Chunk::of).toList());
  }

  private void read(GeometryColumn column) throws IOException, InterruptedException {
    try (FileChannel channel = FileChannel.open(column.file())) {
      for (Chunk chunk : column.chunks()) {
        intake.expectGeometry(chunk.length());
        ByteBuffer bytes =
            ByteBuffer.allocate(Math.toIntExact(Math.min(chunk.length(), channel.size())));
        new DataInputStream(Channels.newInputStream(channel.position(chunk.offset())))
            .readFully(bytes.array());
        new ParquetPages(chunk.codec(), chunk.isOptional(), intake).read(bytes);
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
