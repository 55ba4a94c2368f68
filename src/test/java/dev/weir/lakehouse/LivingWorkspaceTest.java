package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static dev.weir.lakehouse.Loader.Mode.REPLACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.Role;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.upkeep.Maintenance;
import dev.weir.lakehouse.upkeep.Policy;
import dev.weir.lakehouse.upkeep.Report;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// What upkeep means for the rest of a workspace: handles, shares, sources, loads and dropped
/// tables.
class LivingWorkspaceTest {
  @TempDir private static Path folder;
  @AutoClose private static Desk desk;
  private static TestWeir weir;

  @BeforeAll
  static void open() throws SQLException {
    desk = new Desk(folder);
    weir = desk.lake.weir;
  }

  private static String tidy(String database) {
    return desk.output("maintain", "--database", database, "--history=0m", "--grace=0m", "--idle");
  }

  private static Custody custody(Sales sales) {
    return Custody.all(weir.weir().lakehouse(), weir.weir().store()).stream()
        .filter(each -> each.name().equals(sales.database()))
        .findFirst()
        .orElseThrow();
  }

  private static List<Report> maintainIn(int days, Sales sales) throws InterruptedException {
    Policy policy =
        new Policy(
            InstantSource.offset(InstantSource.system(), Duration.ofDays(days)),
            Duration.ZERO,
            Duration.ofDays(3),
            false);
    return new Maintenance(weir.weir().workspace(), weir.weir().temp(), policy)
        .run(custody(sales), Optional.empty());
  }

  private static TableEntries tables(Sales sales) {
    return IcebergCatalog.open(
            weir.weir().lakehouse(), Caller.OWNER, sales.open().id(), Role.WRITER)
        .tables();
  }

  /// The handle of an answer that has more groups than were shown.
  static String plannedHandle(Sales sales, String model, int shown) {
    return sales
        .weir()
        .owner()
        .ask(
            "query_semantic_model",
            sales.in("model: %s, metrics: ['total'], dimensions: [{field: 'sales.id'}], limit: %s"),
            model,
            shown)
        .path("table_handle")
        .asString();
  }

  @Test
  void aHandleThatIsStillAPlanLastsForTheGraceAndThenSaysThatItHasExpired() throws Exception {
    Sales sales = new Sales(weir, folder, "handles");
    sales.load("t", CREATE, 0, 20_000);
    sales.publish(Caller.OWNER, "t");
    String early = plannedHandle(sales, "t", 1);
    String late = plannedHandle(sales, "t", 2);
    sales.load("t", REPLACE, 0, 1);

    assertThat(desk.output("maintain", "--database", "handles", "--history=0m"))
        .isEqualTo("Nothing to do.\n");
    assertThat(
            weir.owner()
                .ask("run_sql", "{sql: %s}", "SELECT 'rows: ' || count(*) FROM " + early)
                .toString())
        .contains("rows: 20000");

    assertThat(tidy("handles")).contains("shop.t", "Freed");
    assertThat(weir.owner().refusal("run_sql", "{sql: %s}", "FROM " + late))
        .startsWith("expired")
        .contains(late, "Repeat the query_semantic_model call");
  }

  @Test
  void loadsBesideUpkeepAreAllKeptAndTheShareStaysGranted() throws Exception {
    Sales sales = new Sales(weir, folder, "busy");
    String id = sales.load("t", CREATE, 0, 1);
    weir.owner()
        .ask(
            "create_share",
            "{database: %s, name: 'out', external: true, objects: [{kind: 'table', namespace:"
                + " ['shop'], name: 't'}]}",
            id);
    JsonNode shares = weir.owner().ask("list_shares", "{database: %s}", id);
    List<Report> reports = new ArrayList<>();
    for (int row = 1; row < 5; row++) {
      sales.load("t", APPEND, row, row + 1);
    }
    FutureTask<String> loads =
        new FutureTask<>(
            () -> {
              for (int row = 5; row < 11; row++) {
                sales.load("t", APPEND, row, row + 1);
              }
              return id;
            });

    Thread.ofPlatform().start(loads);
    while (!loads.isDone()) {
      reports.addAll(maintainIn(0, sales));
    }
    loads.get();
    reports.addAll(maintainIn(4, sales));

    assertThat(reports)
        .allMatch(report -> report.failures().isEmpty())
        .anyMatch(report -> report.compacted().dataFiles() >= 5);
    assertThat(sales.preview(weir.owner(), "t"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 11).mapToObj(row -> row + "|" + 2 * row).toList());
    assertThat(weir.owner().ask("list_shares", "{database: %s}", id)).isEqualTo(shares);
  }

  @Test
  void aSourceIsRefreshedAfterItsLoadsSnapshotHasExpired() throws Exception {
    for (String name : List.of("moved", "appended")) {
      desk.output(
          "load",
          desk.save(name + ".csv", "id~1~2"),
          "--database",
          "lake",
          "--table",
          "main." + name);
    }
    desk.output(
        "load",
        desk.save("more.csv", "id~3"),
        "--database",
        "lake",
        "--table",
        "main.appended",
        "--append");
    Table moved = desk.lake.catalog.loadTable(TableIdentifier.of("main", "moved"));
    moved.rewriteManifests().clusterBy(_ -> 0).commit();

    tidy("lake");
    desk.save("moved.csv", "id~7");
    desk.save("appended.csv", "id~7");

    assertThat(desk.snapshots("moved")).isOne();
    desk.output("refresh", "main.moved");
    assertThat(desk.lake.rows("moved")).containsExactly("7");
    assertThat(desk.complaint("refresh", "main.appended")).contains("rows were changed");
  }

  @Test
  void aDroppedTableCanBeRegisteredAgainForTheGraceAfterUpkeepFindsIt() throws Exception {
    Sales sales = new Sales(weir, folder, "drops");
    TableName name = TableName.parse("shop.t");
    TableName guarded = TableName.parse("shop.guarded");
    sales.load("t", CREATE, 0, 2);
    sales.load("guarded", CREATE, 0, 2);
    tables(sales)
        .commit(
            List.of(
                new Change(
                    guarded,
                    List.of(),
                    List.of(new MetadataUpdate.SetProperties(Map.of("gc.enabled", "false"))))));
    Storage storage = sales.open().storage();
    String location = tables(sales).metadataLocation(name);
    Path spared = storage.path(tables(sales).metadataLocation(guarded));
    Path killedLoad = Files.createDirectories(storage.folder().resolve("killed/data"));
    Files.writeString(killedLoad.resolve("0.parquet"), "");
    tables(sales).drop(name);
    tables(sales).drop(guarded);

    assertThat(maintainIn(100, sales))
        .singleElement()
        .satisfies(report -> assertThat(report.notes()).hasSize(3));
    tables(sales).register(name, location, false);
    assertThat(sales.preview(weir.owner(), "t")).hasSize(2);
    tables(sales).drop(name);

    maintainIn(104, sales);
    assertThat(killedLoad.getParent()).doesNotExist();
    assertThat(storage.path(location)).exists();

    maintainIn(108, sales);
    assertThat(storage.path(location)).doesNotExist();
    assertThat(spared).exists();
  }

  @Test
  void aFolderThatIsBeingDeletedCannotBeRegistered() throws Exception {
    Sales sales = new Sales(weir, folder, "condemned");
    TableName name = TableName.parse("shop.t");
    String id = sales.load("t", CREATE, 0, 2);
    String location = tables(sales).metadataLocation(name);
    tables(sales).drop(name);
    maintainIn(0, sales);
    custody(sales)
        .strays()
        .forEach(
            (stray, since) ->
                weir.weir()
                    .store()
                    .write(control -> new Strays(control, id).condemn(stray, since)));

    assertThatThrownBy(() -> tables(sales).register(name, location, false))
        .hasMessageContaining("dropped one");
  }

  @Test
  void unpackedVectorsGoWithTheirSnapshots() throws Exception {
    Lake lake = desk.lake;
    Table table =
        lake.create(
            "vectors",
            3,
            org.apache.iceberg.types.Types.NestedField.optional(
                1, "id", org.apache.iceberg.types.Types.LongType.get()));
    table
        .newRowDelta()
        .addDeletes(
            lake.vector(
                table,
                lake.append(table, "SELECT range AS id FROM range(3)", "id: 1"),
                LongStream.of(1)))
        .commit();
    Sales sales = new Sales(weir, folder, "lake");
    Path unpacked = sales.open().storage().folder().resolve(".deletion-vectors");
    table.manageSnapshots().createTag("held", table.currentSnapshot().snapshotId()).commit();

    maintainIn(4, sales);
    assertThat(unpacked).isNotEmptyDirectory();
    table.refresh();
    table.manageSnapshots().removeTag("held").commit();
    maintainIn(4, sales);

    assertThat(unpacked).isEmptyDirectory();
    assertThat(lake.rows("vectors")).containsExactlyInAnyOrder("0", "2");
  }
}
