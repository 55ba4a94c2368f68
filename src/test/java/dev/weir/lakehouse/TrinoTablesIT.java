package dev.weir.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.http.HttpDoor;
import dev.weir.semantic.Publisher;
import dev.weir.testing.Agent;
import dev.weir.testing.SeaweedFs;
import dev.weir.testing.TestWeir;
import dev.weir.testing.TrinoCluster;
import dev.weir.tool.Caller;
import dev.weir.wiring.DoorWiring;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Tables that another engine wrote, in a nested namespace on S3, as a real Trino reads them with
/// the credentials that Weir vends.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TrinoTablesIT {
  private static final String QUERY = "query_semantic_model";
  private static final String IDS = "a: 1, b: 2, pair: {__duckdb_field_id: 3, x: 4}";
  private static final Schema COLUMNS =
      new Schema(
          optional(1, "a", Types.IntegerType.get()),
          optional(2, "b", Types.IntegerType.get()),
          optional(3, "pair", Types.StructType.of(optional(4, "x", Types.IntegerType.get()))));

  @AutoClose private Lake lake;
  @AutoClose private HttpDoor door;
  @AutoClose private TestWeir onTrino;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    SeaweedFs s3 = SeaweedFs.shared();
    Map<String, String> settings = new HashMap<>(s3.settings("trino"));
    settings.putAll(Map.of("port", "0", "control_database", ""));
    lake = new Lake(folder, settings);
    door = DoorWiring.serveHttp(lake.weir.weir());
    TrinoCluster cluster = TrinoCluster.shared();
    String catalog =
        cluster.addCatalog(
            folder,
            "trino",
            Role.READER,
            "--database lake --port " + door.port() + " --s3-endpoint " + s3.endpoint());
    settings.put("trino_url", cluster.address().toString());
    settings.put("trino_databases", lake.id + "=" + catalog + ":always");
    settings.put("trino_timeout_seconds", "100");
    onTrino = new TestWeir(folder, settings);
  }

  @Test
  void deletesAreAppliedOrTheTableIsRefused() throws Exception {
    Table table = create("deleted");
    DataFile file = append(table, 1, 5);
    table
        .newRowDelta()
        .addDeletes(lake.positions(table, file, 0))
        .addDeletes(equality(table, "2 AS a", "a: 1", 1))
        .commit();
    assertThat(total("deleted", "")).isEqualTo(30 + 40);

    table
        .newRowDelta()
        .addDeletes(equality(table, "{x: 3} AS pair", "pair: {__duckdb_field_id: 3, x: 4}", 4))
        .commit();
    assertThat(onTrino.owner().refusal(QUERY, question("deleted", "")))
        .startsWith("unsupported_on_trino")
        .contains("equality deletes");
  }

  @Test
  void filtersHoldOnColumnsThatSwappedNamesOrWereWidened() throws Exception {
    Table table = create("swapped");
    append(table, 1, 5);
    Instant before = Instant.ofEpochMilli(table.currentSnapshot().timestampMillis());
    swap(table);
    table.updateSchema().updateColumn("b", Types.LongType.get()).commit();

    assertThat(total("swapped", ", filters: [{field: 'T.a', op: '=', value: 20}]")).isEqualTo(2);
    assertThat(total("swapped", ", filters: [{field: 'T.b', op: '>', value: 2}]")).isEqualTo(3 + 4);
    assertThat(
            total(
                "swapped",
                ", filters: [{field: 'T.a', op: '=', value: 2}], as_of: '" + before + "'"))
        .isEqualTo(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"columns", "snapshot"})
  void aHandleThatHasYetToRunExpiresWithIts(String loss) throws Exception {
    Table table = create(loss);
    append(table, 1, 6000);
    JsonNode answer =
        onTrino
            .owner()
            .ask(
                QUERY,
                question(
                    loss,
                    ", dimensions: [{field: 'T.a'}], filters: [{field: 'T.a', op: '>', value:"
                        + " 0}]"));
    if (loss.equals("columns")) {
      swap(table);
    } else {
      long read = table.currentSnapshot().snapshotId();
      append(table, 1, 2);
      table.expireSnapshots().expireSnapshotId(read).commit();
    }

    assertThat(
            onTrino
                .owner()
                .refusal("run_sql", "{sql: %s}", "FROM " + answer.get("table_handle").asString()))
        .startsWith("expired");
  }

  @Test
  void aNameThatTrinoTakesForAMetadataTablesIsRefused() throws Exception {
    append(create("orders$files"), 1, 2);

    assertThat(
            onTrino
                .owner()
                .refusal(
                    "preview_rows",
                    "{database: %s, namespace: ['Sales', 'north'], table: 'orders$files'}",
                    lake.id))
        .startsWith("unsupported_on_trino");
  }

  private Table create(String name) {
    return lake.catalog.createTable(
        TableIdentifier.of("Sales", "north", name),
        COLUMNS,
        PartitionSpec.unpartitioned(),
        open().storage().location() + "/" + UUID.randomUUID(),
        Map.of());
  }

  /// Rows whose `a` and `x` go from `first` to before `end`, and whose `b` is ten times that. The
  /// file has the bounds of both.
  private DataFile append(Table table, int first, int end) throws Exception {
    DataFile file =
        DataFiles.builder(table.spec())
            .copy(
                lake.data(
                    table,
                    "SELECT range::INT AS a, 10 * a AS b, {x: a} AS pair FROM range(%d, %d)"
                        .formatted(first, end),
                    IDS))
            .withMetrics(
                new Metrics(
                    (long) end - first, null, null, null, null, bounds(first), bounds(end - 1)))
            .build();
    table.newAppend().appendFile(file).commit();
    return file;
  }

  private static Map<Integer, ByteBuffer> bounds(int a) {
    return Map.of(
        1,
        Conversions.toByteBuffer(Types.IntegerType.get(), a),
        2,
        Conversions.toByteBuffer(Types.IntegerType.get(), 10 * a));
  }

  private DeleteFile equality(Table table, String column, String ids, int id) throws Exception {
    return lake.deletes(table, "SELECT " + column, ids).ofEqualityDeletes(id).build();
  }

  private static void swap(Table table) {
    table.updateSchema().renameColumn("a", "c").commit();
    table.updateSchema().renameColumn("b", "a").commit();
    table.updateSchema().renameColumn("c", "b").commit();
  }

  private long total(String table, String more) throws Exception {
    return onTrino.owner().ask(QUERY, question(table, more)).at("/rows/0/0").asLong(-1);
  }

  /// Of the sum of `b`, in a model of that one table.
  private String question(String table, String more) throws Exception {
    Publisher.Published _ =
        lake.weir
            .weir()
            .publisher()
            .publish(
                open(),
                Namespace.parse("Sales.north"),
                Agent.json(
                    """
                    {name: 'm', description: 'A model.', ai_context: 'Ask away.',
                     datasets: [{name: 'T', source: %s, fields: [
                       {name: 'a', expression: 'a'}, {name: 'b', expression: 'b'}]}],
                     metrics: [{name: 'total', description: 'Unit: x.', expression: 'SUM(T.b)'}]}
                    """,
                    "lakehouse.Sales.north." + table));
    return "{database: '%s', namespace: ['Sales', 'north'], model: 'm', metrics: ['total']%s}"
        .formatted(lake.id, more);
  }

  private Database open() {
    return lake.weir.weir().lakehouse().open(Caller.OWNER, lake.id, Role.WRITER);
  }
}
