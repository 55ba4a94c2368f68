package dev.weir.lakehouse;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.lakehouse.storage.LocalStorage;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types.NestedField;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// A database that another engine writes: Iceberg's own catalog and API, with Parquet from DuckDB.
final class Lake implements AutoCloseable {
  final TestWeir weir;
  final String id;
  final JdbcCatalog catalog;
  private final Storage storage;
  private final DuckDBConnection duck = DuckDb.open(Map.of());
  private int files;

  Lake(Path workspace) throws SQLException {
    this(workspace, Map.of());
  }

  Lake(Path workspace, Map<String, String> settings) throws SQLException {
    weir = new TestWeir(workspace, settings);
    id =
        weir.owner()
            .ask("create_database", "{team: %s, name: 'lake'}", Membership.DEFAULT_TEAM)
            .path("id")
            .asString();
    storage = weir.weir().lakehouse().open(Caller.OWNER, id, Role.WRITER).storage();
    catalog = new JdbcCatalog(_ -> storage.io(), null, false);
    catalog.initialize(
        id,
        Map.of(
            "uri",
            weir.weir().store().jdbcUrl(),
            "warehouse",
            storage.location().replace("file://", ""),
            "jdbc.schema-version",
            "V1"));
  }

  Table create(
      String name, int version, Schema schema, UnaryOperator<PartitionSpec.Builder> partitions) {
    return catalog.createTable(
        TableIdentifier.of("main", name),
        schema,
        partitions.apply(PartitionSpec.builderFor(schema)).build(),
        Map.of("format-version", "" + version));
  }

  Table create(String name, int version, NestedField... columns) {
    return create(name, version, new Schema(columns), spec -> spec);
  }

  /// A Parquet file in the table's folder, or on its way to S3. `ids` is DuckDB's `FIELD_IDS`, or
  /// empty for none.
  Path parquet(Table table, String select, String ids) throws IOException, SQLException {
    Path file =
        Files.createDirectories(
                storage instanceof LocalStorage
                    ? Path.of(table.location(), "data", "id=9 [x]")
                    : weir.weir().temp().path())
            .resolve("%04d.parquet".formatted(files++));
    write(file, select, ids);
    return file;
  }

  private String stored(Table table, Path file) {
    if (storage instanceof LocalStorage) {
      return file.toString();
    }
    String location = table.location() + "/data/id=9 [x]+%20é/" + file.getFileName();
    storage.put(file, location);
    return location;
  }

  void write(Path file, String select, String ids) throws SQLException {
    DuckDb.execute(
        duck,
        Sql.of(
            "COPY (%s) TO '%s' (FORMAT parquet%s)"
                .formatted(select, file, ids.isEmpty() ? "" : ", FIELD_IDS {" + ids + "}")));
  }

  DataFile data(Table table, String select, String ids, @Nullable Object... partition)
      throws IOException, SQLException {
    Path file = parquet(table, select, ids);
    return DataFiles.builder(table.spec())
        .withPath(stored(table, file))
        .withFileSizeInBytes(Files.size(file))
        .withRecordCount(count(select))
        .withPartition(partition(table.spec(), partition))
        .build();
  }

  @CanIgnoreReturnValue
  DataFile append(Table table, String select, String ids, @Nullable Object... partition)
      throws IOException, SQLException {
    DataFile file = data(table, select, ids, partition);
    table.newAppend().appendFile(file).commit();
    return file;
  }

  FileMetadata.Builder deletes(
      Table table, String select, String ids, @Nullable Object... partition)
      throws IOException, SQLException {
    Path file = parquet(table, select, ids);
    return FileMetadata.deleteFileBuilder(table.spec())
        .withPath(stored(table, file))
        .withFileSizeInBytes(Files.size(file))
        .withRecordCount(count(select))
        .withPartition(partition(table.spec(), partition));
  }

  DeleteFile positions(Table table, DataFile file, long position, @Nullable Object... partition)
      throws IOException, SQLException {
    return deletes(
            table,
            "SELECT '%s' AS file_path, %d::BIGINT AS pos".formatted(file.location(), position),
            "file_path: 2147483546, pos: 2147483545",
            partition)
        .ofPositionDeletes()
        .build();
  }

  DeleteFile vector(Table table, DataFile file, LongStream positions) throws IOException {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(
            () -> table.io().newOutputFile(table.location() + "/data/" + files++ + ".puffin"),
            _ -> null);
    try (writer) {
      positions.forEach(
          position ->
              writer.delete(
                  file.location(), position, table.specs().get(file.specId()), file.partition()));
    }
    return writer.result().deleteFiles().getFirst();
  }

  private static StructLike partition(PartitionSpec spec, @Nullable Object... values) {
    PartitionData data = new PartitionData(spec.partitionType());
    IntStream.range(0, values.length).forEach(index -> data.set(index, values[index]));
    return data;
  }

  private long count(String select) throws SQLException {
    try (java.sql.Statement statement = duck.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM (" + select + ")")) {
      return count.next() ? count.getLong(1) : 0;
    }
  }

  JsonNode ask(String tool, String table) {
    return weir.owner().ask(tool, "{database: %s, namespace: ['main'], table: %s}", id, table);
  }

  /// The previewed rows, with `|` between the cells.
  List<String> rows(String table) {
    return lines(
        weir.owner()
            .ask(
                "preview_rows",
                "{database: %s, namespace: ['main'], table: %s, limit: 100}",
                id,
                table));
  }

  static List<String> lines(JsonNode preview) {
    return preview
        .path("rows")
        .valueStream()
        .map(
            row ->
                row.valueStream()
                    .map(cell -> cell.isNull() ? "NULL" : cell.asString())
                    .collect(joining("|")))
        .toList();
  }

  String refusal(String table) {
    return weir.owner()
        .refusal("preview_rows", "{database: %s, namespace: ['main'], table: %s}", id, table);
  }

  /// Runs `query`, in which `%s` is a scan, on a worker.
  List<String> scan(String table, Set<String> columns, Expression pruning, String query)
      throws IOException, InterruptedException {
    Database database = weir.weir().lakehouse().open(Caller.OWNER, id, Role.READER);
    Sql scan =
        database.table(TableName.parse("main." + table)).orElseThrow().scan(columns, pruning);
    try (Session session =
        weir.weir().engine().open(Call.by(Caller.OWNER), database.sandbox(), Workload.QUERY)) {
      return session.query(Sql.of(query, scan), 1000).rows().rows().stream()
          .map(
              row ->
                  row.stream()
                      .map(cell -> cell.isNull() ? "NULL" : cell.text())
                      .collect(joining("|")))
          .toList();
    }
  }

  @Override
  public void close() throws SQLException {
    catalog.close();
    duck.close();
    weir.close();
  }
}
