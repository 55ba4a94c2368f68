package dev.weir.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.weir.engine.DuckDb;
import dev.weir.lakehouse.upkeep.Maintenance;
import dev.weir.lakehouse.upkeep.Policy;
import dev.weir.lakehouse.upkeep.Report;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Compaction and expiry of tables that Iceberg's own library writes, and plans afterwards.
class MaintainTest {
  private static final String IDS = "id: 1, city: 2";
  private static final Schema COLUMNS =
      new Schema(
          optional(1, "id", Types.IntegerType.get()), optional(2, "city", Types.StringType.get()));

  @TempDir private static Path folder;
  @AutoClose private static Desk desk;
  private static Lake lake;

  @BeforeAll
  static void open() throws SQLException {
    desk = new Desk(folder);
    lake = desk.lake;
  }

  /// Five files with a row each, whose ids are 0 to 4.
  private static Table small(String name, int version) throws Exception {
    Table table = lake.create(name, version, COLUMNS, spec -> spec);
    AppendFiles append = table.newAppend();
    for (int id = 0; id < 5; id++) {
      append.appendFile(lake.data(table, "SELECT %d AS id, 'a' AS city".formatted(id), IDS));
    }
    append.commit();
    return table;
  }

  private static List<FileScanTask> plan(Table table) {
    table.refresh();
    return ImmutableList.copyOf(table.newScan().planFiles());
  }

  private static DataFile firstFile(Table table) {
    return plan(table).stream()
        .map(FileScanTask::file)
        .min(Comparator.comparing(DataFile::location))
        .orElseThrow();
  }

  private static JsonNode tidy(String table, Object... more) {
    return Json.MAPPER.readTree(
        desk.output(
            "maintain",
            Stream.concat(
                    Stream.of("main." + table, "--history=0m", "--grace=0m", "--idle", "--json"),
                    Stream.of(more))
                .toArray()));
  }

  private static List<Path> files(Table table) throws IOException {
    try (Stream<Path> paths = Files.walk(Path.of(table.location()))) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static Report maintain(String table, Policy policy) throws InterruptedException {
    Weir weir = lake.weir.weir();
    return new Maintenance(weir.workspace(), weir.temp(), policy)
        .run(
            Custody.all(weir.lakehouse(), weir.store()).getFirst(),
            Optional.of(TableName.parse("main." + table)))
        .getFirst();
  }

  private static Policy inDays(int days) {
    return new Policy(
        InstantSource.offset(InstantSource.system(), Duration.ofDays(days)),
        Duration.ofDays(7),
        Duration.ofDays(3),
        false);
  }

  @Test
  void deletesAreAppliedWithinPartitionsAcrossEvolution() throws Exception {
    Table table = lake.create("evolved", 2, COLUMNS, spec -> spec.identity("city"));
    DataFile oslo = lake.append(table, "SELECT range::INT AS id FROM range(4)", "id: 1", "Oslo");
    lake.append(table, "SELECT range::INT AS id, 'Rome' AS city FROM range(3)", IDS, "Rome");
    table
        .newRowDelta()
        .addDeletes(lake.positions(table, oslo, 0, "Oslo"))
        .addDeletes(
            lake.deletes(table, "SELECT 1 AS id", "id: 1", "Rome").ofEqualityDeletes(1).build())
        .commit();
    lake.append(table, "SELECT 1 AS id, 'Rome' AS city", IDS, "Rome");
    table
        .updateSchema()
        .renameColumn("city", "town")
        .updateColumn("id", Types.LongType.get())
        .commit();
    table.updateSpec().removeField("city").addField(Expressions.truncate("id", 100)).commit();
    table.updateSchema().addColumn("rate", Types.DoubleType.get()).commit();
    for (int id = 100; id < 105; id++) {
      lake.append(
          table,
          "SELECT %d::BIGINT AS id, 'Bern' AS town, 0.5::DOUBLE AS rate".formatted(id),
          "id: 1, town: 2, rate: 3",
          100L);
    }
    List<Path> before = files(table);

    JsonNode foreseen = tidy("evolved", "--dry-run");
    assertThat(files(table)).isEqualTo(before);
    JsonNode done = tidy("evolved");

    assertThat(done.path("compacted"))
        .isEqualTo(foreseen.path("compacted"))
        .isEqualTo(Agent.json("{dataFiles: 8, deleteFiles: 2, newFiles: 3}"));
    assertThat(lake.rows("evolved"))
        .containsExactlyInAnyOrder(
            "1|Oslo|NULL",
            "2|Oslo|NULL",
            "3|Oslo|NULL",
            "0|Rome|NULL",
            "1|Rome|NULL",
            "2|Rome|NULL",
            "100|Bern|0.5",
            "101|Bern|0.5",
            "102|Bern|0.5",
            "103|Bern|0.5",
            "104|Bern|0.5");
    assertThat(plan(table))
        .allMatch(task -> task.deletes().isEmpty())
        .map(
            task -> task.spec().partitionToPath(task.partition()) + ":" + task.file().recordCount())
        .containsExactlyInAnyOrder("city=Oslo:3", "city=Rome:3", "id_trunc_100=100:5");
    assertThat(table.newScan().filter(Expressions.greaterThan("id", 50L)).planFiles()).hasSize(1);
    assertThat(table.snapshots()).hasSize(1);
    assertThat(files(table)).filteredOn(file -> file.toString().endsWith(".parquet")).hasSize(3);
    assertThat(tidy("evolved").at("/compacted/dataFiles").asInt()).isZero();
  }

  @Test
  void everyWritableTypeKeepsItsValues() throws Exception {
    Schema schema =
        new Schema(
            optional(1, "a", Types.FloatType.get()),
            optional(2, "b", Types.DecimalType.of(38, 2)),
            optional(3, "c", Types.TimeType.get()),
            optional(4, "d", Types.TimestampType.withZone()),
            optional(5, "e", Types.TimestampNanoType.withoutZone()),
            optional(6, "f", Types.UUIDType.get()),
            optional(7, "g", Types.BinaryType.get()),
            optional(8, "h", Types.StructType.of(optional(11, "x", Types.DateType.get()))),
            optional(9, "i", Types.ListType.ofOptional(12, Types.BooleanType.get())),
            optional(
                10,
                "j",
                Types.MapType.ofOptional(13, 14, Types.StringType.get(), Types.LongType.get())));
    Table table = lake.create("typed", 3, schema, spec -> spec);
    for (int file = 0; file < 5; file++) {
      lake.append(
          table,
          """
          SELECT 'nan'::FLOAT a, 123456789012345678901234567890.12::DECIMAL(38,2) b, TIME '01:02:03.456789' c,
            TIMESTAMPTZ '1969-12-31 23:59:59.999999Z' d, TIMESTAMP_NS '2024-01-01 00:00:00.123456789' e, uuid() f,
            '\\x00\\xFF'::BLOB g, {x: DATE '1500-01-01'} h, [true, NULL] i, MAP {'k': 1::BIGINT} j
          UNION ALL BY NAME SELECT {x: NULL::DATE} h, []::BOOLEAN[] i
          """,
          "a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: {__duckdb_field_id: 8, x: 11}, i:"
              + " {__duckdb_field_id: 9, element: 12}, j: {__duckdb_field_id: 10, key: 13, value:"
              + " 14}");
    }
    List<String> before = lake.rows("typed");

    tidy("typed");

    assertThat(plan(table)).hasSize(1);
    assertThat(lake.rows("typed")).hasSize(10).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aTypeThatWouldBeWrittenOtherwiseLeavesTheTableAlone() throws Exception {
    Table table = small("fixed", 2);
    table.updateSchema().addColumn("hash", Types.FixedType.ofLength(4)).commit();

    assertThat(tidy("fixed").at("/notes/0").asString())
        .isEqualTo("Not compacted: Weir does not write the type fixed[4], of 'hash'.");
    assertThat(plan(table)).hasSize(5);
  }

  @Test
  void rowsKeepTheirLineageThroughTwoCompactions() throws Exception {
    Table table = lake.create("lineage", 3, COLUMNS, spec -> spec);
    DataFile first =
        lake.append(table, "SELECT range::INT + 10 AS id, 'a' AS city FROM range(3)", IDS);
    DataFile second =
        lake.append(table, "SELECT range::INT + 20 AS id, 'b' AS city FROM range(3)", IDS);
    table
        .newRowDelta()
        .addDeletes(lake.vector(table, first, LongStream.of(1)))
        .addDeletes(lake.vector(table, second, LongStream.of(0)))
        .commit();
    assertThat(lake.rows("lineage")).hasSize(4);
    Path unpacked =
        lake.weir.weir().workspace().warehouse().resolve(lake.id).resolve(".deletion-vectors");
    tidy("lineage");
    table.refresh();
    table
        .newRowDelta()
        .addDeletes(lake.deletes(table, "SELECT 10 AS id", "id: 1").ofEqualityDeletes(1).build())
        .commit();
    tidy("lineage");

    try (Connection duck = DuckDb.open(Map.of());
        ResultSet stored =
            duck.createStatement()
                .executeQuery(
                    "SELECT string_agg(concat_ws('|', id, _row_id, _last_updated_sequence_number), ' ' ORDER BY id) FROM '%s'"
                        .formatted(firstFile(table).location().replace("file://", "")))) {
      assertThat(stored.next()).isTrue();
      assertThat(stored.getString(1)).isEqualTo("12|2|1 21|4|2 22|5|2");
    }
    assertThat(files(table)).noneMatch(file -> file.toString().endsWith(".puffin"));
    assertThat(unpacked).isNotEmptyDirectory();
  }

  /// The rival's commit lands after compaction has read the table, and before it commits.
  @ParameterizedTest
  @CsvSource({
    "append,    2, true,  0 1 2 3 4 9",
    "append,    1, true,  0 1 2 3 4 9",
    "equality,  2, true,  1 2 3 4",
    "position,  2, false, 1 2 3 4",
    "vector,    3, false, 1 2 3 4",
    "file,      1, false, 1 2 3 4",
    "overwrite, 2, false, 9",
    "recreate,  2, false, 9"
  })
  void aCommitThatComesBetweenIsKept(String rival, int version, boolean isCompacted, String ids)
      throws Exception {
    String name = rival + version;
    Table table = small(name, version);
    DataFile first = firstFile(table);
    String nine = "SELECT 9 AS id, 'a' AS city";
    Callable<?> commit =
        () -> {
          switch (rival) {
            case "append" -> lake.append(table, nine, IDS);
            case "equality" ->
                table
                    .newRowDelta()
                    .addDeletes(
                        lake.deletes(table, "SELECT 0 AS id", "id: 1").ofEqualityDeletes(1).build())
                    .commit();
            case "position" ->
                table.newRowDelta().addDeletes(lake.positions(table, first, 0)).commit();
            case "vector" ->
                table
                    .newRowDelta()
                    .addDeletes(lake.vector(table, first, LongStream.of(0)))
                    .commit();
            case "file" -> table.newDelete().deleteFile(first).commit();
            case "overwrite" ->
                table
                    .newOverwrite()
                    .overwriteByRowFilter(Expressions.alwaysTrue())
                    .addFile(lake.data(table, nine, IDS))
                    .commit();
            default -> {
              lake.catalog.dropTable(TableIdentifier.of("main", name), false);
              lake.append(lake.create(name, version, COLUMNS, spec -> spec), nine, IDS);
            }
          }
          return true;
        };

    Report report = Race.run(lake, commit, () -> maintain(name, inDays(0)));

    assertThat(report.failures()).isEmpty();
    assertThat(report.compacted().dataFiles()).isEqualTo(isCompacted ? 5 : 0);
    assertThat(lake.rows(name))
        .map(row -> row.replace("|a", ""))
        .containsExactlyInAnyOrder(ids.split(" "));
  }

  @Test
  void branchesTagsAndTheTablesOwnRulesDecideWhatExpires() throws Exception {
    Table table = lake.create("history", 2, COLUMNS, spec -> spec);
    List<Long> ids = new ArrayList<>();
    for (int id = 0; id < 6; id++) {
      table
          .newOverwrite()
          .overwriteByRowFilter(Expressions.alwaysTrue())
          .addFile(lake.data(table, "SELECT %d AS id, 'a' AS city".formatted(id), IDS))
          .commit();
      ids.add(table.currentSnapshot().snapshotId());
    }
    table
        .manageSnapshots()
        .createTag("audit", ids.get(0))
        .createBranch("side", ids.get(2))
        .setMinSnapshotsToKeep("side", 1)
        .commit();
    table
        .updateProperties()
        .set("history.expire.min-snapshots-to-keep", "2")
        .set("gc.enabled", "false")
        .commit();
    List<Path> before = files(table);

    assertThat(maintain("history", inDays(30)).notes())
        .singleElement()
        .asString()
        .contains("gc.enabled=false");
    assertThat(files(table)).isEqualTo(before);

    table.updateProperties().remove("gc.enabled").commit();
    assertThat(maintain("history", inDays(6)).snapshotsExpired()).isZero();
    table
        .updateProperties()
        .set("history.expire.max-snapshot-age-ms", "" + Duration.ofDays(20).toMillis())
        .set("write.metadata.previous-versions-max", "2")
        .commit();
    assertThat(maintain("history", inDays(19)).snapshotsExpired()).isZero();
    assertThat(maintain("history", inDays(21)).snapshotsExpired()).isEqualTo(2);

    table.refresh();
    assertThat(table.snapshots())
        .map(Snapshot::snapshotId)
        .containsExactly(ids.get(0), ids.get(2), ids.get(4), ids.get(5));
    assertThat(table.snapshots())
        .allSatisfy(
            snapshot ->
                assertThat(table.newScan().useSnapshot(snapshot.snapshotId()).planFiles())
                    .singleElement()
                    .satisfies(task -> assertThat(Path.of(task.file().location())).exists()));
    assertThat(files(table)).filteredOn(file -> file.toString().endsWith(".parquet")).hasSize(4);
    assertThat(files(table))
        .filteredOn(file -> file.toString().endsWith(".metadata.json"))
        .hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--append", "--replace"})
  void anOldSnapshotStaysForTheGraceAfterItWasCurrent(String mode) throws Exception {
    String name = "grace" + mode.substring(2);
    Path file = desk.save(name + ".csv", "id~1");
    desk.output("load", file, "--database", "lake", "--table", "main." + name);
    desk.output(
        "load",
        desk.save(name + ".csv", "id~2"),
        "--database",
        "lake",
        "--table",
        "main." + name,
        mode);
    Instant followed =
        Instant.ofEpochMilli(
            lake.catalog
                .loadTable(TableIdentifier.of("main", name))
                .currentSnapshot()
                .timestampMillis());
    Duration grace = Duration.ofDays(3);
    IntFunction<Policy> off =
        millis ->
            new Policy(
                InstantSource.fixed(followed.plus(grace).plusMillis(millis)),
                Duration.ZERO,
                grace,
                false);

    assertThat(maintain(name, off.apply(-1)).snapshotsExpired()).isZero();
    assertThat(maintain(name, off.apply(60_000)).snapshotsExpired()).isOne();
  }

  @Test
  void onlyOldFilesOfNoSnapshotAreOrphans() throws Exception {
    Table table = lake.create("orphans", 2, COLUMNS, spec -> spec);
    Path live = Path.of(lake.append(table, "SELECT 1 AS id, 'a' AS city", IDS).location());
    table
        .newAppend()
        .appendFile(lake.data(table, "SELECT 2 AS id, 'a' AS city", IDS))
        .stageOnly()
        .commit();
    Files.writeString(live.resolveSibling("." + live.getFileName() + ".crc"), "");
    Files.writeString(live.resolveSibling("_SUCCESS"), "");
    List<Path> kept = files(table);
    Path orphan = Files.writeString(live.resolveSibling("copied.parquet"), "12345");
    Files.setLastModifiedTime(orphan, FileTime.fromMillis(0));
    Path outside =
        Files.writeString(Files.createDirectory(folder.resolve("outside")).resolve("mine"), "");
    Files.createSymbolicLink(live.resolveSibling("link"), outside.getParent());

    assertThat(maintain("orphans", inDays(2)).filesRemoved()).isZero();
    assertThat(maintain("orphans", inDays(4)).bytesFreed()).isEqualTo(5);

    assertThat(files(table)).isEqualTo(kept);
    assertThat(outside).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {".parquet", "-m0.avro"})
  void aTableThatLacksAFileLosesNoOther(String lost) throws Exception {
    String name = "damaged" + lost.replaceAll("\\W", "");
    Table table = lake.create(name, 2, COLUMNS, spec -> spec);
    lake.append(table, "SELECT 1 AS id, 'a' AS city", IDS);
    Path file =
        files(table).stream()
            .filter(each -> each.toString().endsWith(lost))
            .findFirst()
            .orElseThrow();
    Path misnamed = Files.move(file, file.resolveSibling("misnamed"));

    Report report = maintain(name, inDays(30));

    assertThat(report.failures()).last().asString().startsWith("Its files were kept");
    assertThat(misnamed).exists();
    Files.move(misnamed, file);
  }

  @Test
  void unsafeOrUnclearRequestsAreRefused() {
    assertThat(desk.complaint("maintain", "--grace", "23h")).contains("--idle");
    assertThat(desk.complaint("maintain", "--history", "7")).contains("such as 30m");
    assertThat(desk.complaint("maintain", "main.absent")).contains("no table 'main.absent'");
    assertThat(desk.complaint("maintain", "--database", "lakes")).contains("no database 'lakes'");
  }
}
