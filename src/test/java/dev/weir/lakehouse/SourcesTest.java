package dev.weir.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Folders, globs and databases go in, and stay fresh.
class SourcesTest {
  @AutoClose private static Desk desk;

  @BeforeAll
  static void open(@TempDir Path folder) throws SQLException {
    desk = new Desk(folder);
  }

  @Test
  void oneBadFileOfAFolderIsNamedAndCostsNoOther() throws IOException {
    Path folder = desk.save("in [1]/Good One.CSV", "n~1").getParent();
    desk.save("in [1]/bad.csv", "a,b~1,2~3");
    desk.save("in [1]/last.jsonl", "{\"n\": 2}");
    desk.save("in [1]/README.md", "Hello");
    desk.save("in [1]/._bad.csv", "?");

    WeirProcess.Finished first = desk.run("load", folder);
    assertThat(first.status()).isEqualTo(1);
    assertThat(first.err()).contains("bad.csv: Line 3 has 1 fields", "1 of 3 could not be loaded");
    assertThat(first.out())
        .contains("1 row into main.good_one in database lake", "README.md (not a data file)");
    assertThat(desk.table("last")).containsExactly("n:long", "2");

    desk.save("in [1]/bad.csv", "a,b~1,2");
    assertThat(desk.output("load", folder))
        .contains("main.good_one is up to date", "into main.bad");
  }

  @Test
  void twoFilesNeverShareATableUnasked() throws IOException {
    desk.save("twins/twin.csv", "n~1");
    Path folder = desk.save("twins/twin.tsv", "n~2").getParent();

    assertThat(desk.complaint("load", folder, "--replace"))
        .contains("twin.tsv: The name main.twin is taken");
    assertThat(desk.table("twin")).endsWith("1");
  }

  @Test
  void theDatabaseIsOnlyAssumedWhereThereIsNoChoice(@TempDir Path empty) throws IOException {
    Path file = desk.save("first.csv", "n~1");
    assertThat(WeirProcess.runHere("load", "-w", empty.resolve("a"), file).out())
        .contains("main.first in database local");

    WeirProcess.runHere("load", "-w", empty, file, "--database=one");
    WeirProcess.runHere("load", "-w", empty, file, "--database=two");
    assertThat(WeirProcess.runHere("load", "-w", empty, file).err())
        .contains("--database", "one", "two");
  }

  @Test
  void aGlobIsOneTableThatFollowsItsFiles() throws IOException {
    desk.save("months/jan.csv", "zip,sum,day~90210,5,");
    desk.save("months/2024/feb.csv", "SUM;day;zip~1,25;13.02.2024;01234");
    desk.output("load", desk.folder + "/months/**/*.csv", "--table=months");
    assertThat(desk.table("months"))
        .containsExactly(
            "SUM:decimal(38, 2)|day:date|zip:string", "1.25|2024-02-13|01234", "5.00|NULL|90210");

    desk.save("months/mar.csv", "zip,sum~1,1");
    assertThat(warnings("months")).contains("has changed");
    assertThat(desk.complaint("refresh", "months")).contains("'day', and mar.csv has not");
    desk.save("months/mar.csv", "zip,sum,day~1,1,2024-03-01");
    assertThat(desk.output("refresh", "months")).contains("3 rows");
  }

  @Test
  void everyAnswerSaysThatItsFileHasChangedUntilTheRefresh() throws IOException {
    desk.output("load", desk.save("fresh.csv", "day;sum~01/02/2024;5"), "--date-order=dmy");
    WeirProcess.Finished published =
        desk.run(
            "publish",
            desk.save(
                "fresh.yaml",
                """
                version: 0.2.0.dev0
                semantic_model:
                - name: fresh
                  description: Days.
                  ai_context: {instructions: Count them.}

                  datasets:
                  - name: f
                    source: lakehouse.main.fresh
                    fields:
                    - {name: day, dimension: {}, expression: {dialects: [{dialect: ANSI_SQL, expression: day}]}}
                  metrics:
                  - {name: rows, description: Rows., expression: {dialects: [{dialect: ANSI_SQL, expression: COUNT(f.day)}]}}
                """));
    assertThat(published.status()).as(published.err()).isZero();
    assertThat(allWarnings()).noneMatch(text -> text.contains("changed"));

    desk.save("fresh.csv", "day;sum;note~01/02/2024;5;~03/04/2024;1,5;x");
    assertThat(allWarnings())
        .allMatch(
            text -> text.contains("'main.fresh' has changed") && text.contains("weir refresh"))
        .noneMatch(text -> text.contains(desk.folder.toString()) || text.contains(".csv"));
    assertThat(desk.output("refresh", "--list", "fresh")).contains("changed", "fresh.csv");

    assertThat(desk.output("refresh", "main.fresh"))
        .contains("2 rows", "'sum' was long", "'note' is new");
    assertThat(desk.table("fresh")).endsWith("2024-02-01|5.0|NULL", "2024-04-03|1.5|x");
    assertThat(desk.snapshots("fresh")).isEqualTo(2);
    assertThat(allWarnings()).noneMatch(text -> text.contains("changed"));
  }

  @Test
  void aFileThatWasOnlySavedAgainMakesNoSnapshot() throws IOException {
    desk.output("load", desk.save("same.csv", "n,t~1,a"));
    desk.save("same.csv", "n,t~1,a");

    assertThat(desk.output("refresh", "same")).contains("up to date");
    assertThat(desk.snapshots("same")).isEqualTo(1);
    assertThat(warnings("same")).isEmpty();
  }

  @Test
  void aRefreshRetypesAndDropsNoColumn() throws IOException {
    desk.output("load", desk.save("steady.csv", "zip,sum,day~007,1.50,2024-01-01"));

    desk.save("steady.csv", "zip,sum,day~1,about 2,");
    assertThat(desk.complaint("refresh", "steady")).contains("Line 2, column 'sum': 'about 2'");
    desk.save("steady.csv", "zip,day~1,");
    assertThat(desk.complaint("refresh", "steady")).contains("no longer has the column 'sum'");
    desk.save("steady.csv", "zip,sum,day~1,2,");
    desk.output("refresh", "steady");
    assertThat(desk.table("steady"))
        .containsExactly("zip:string|sum:decimal(18, 2)|day:date", "1|2.00|NULL");
  }

  @Test
  void rowsFromElsewhereAreNeverThrownAway() throws Exception {
    desk.output("load", desk.save("added.csv", "n~1"));
    desk.output("load", desk.save("more.csv", "n~2"), "--table=added", "--append");
    desk.output("load", desk.save("engine.csv", "n~1"));
    Table table = desk.lake.catalog.loadTable(TableIdentifier.of("main", "engine"));
    table.newAppend().appendFile(dataFile(table, 2)).commit();

    for (String name : List.of("added", "engine")) {
      desk.save(name + ".csv", "n~9");
      assertThat(desk.complaint("refresh", name))
          .contains("rows were changed", "--forget main." + name);
      desk.output("refresh", "--forget", name);
      assertThat(desk.lake.rows(name)).containsExactlyInAnyOrder("1", "2");
      assertThat(warnings(name)).isEmpty();
    }
  }

  @Test
  void compactionDoesNotStopARefresh() throws Exception {
    desk.output("load", desk.save("packed.csv", "n~1"));
    Table table = desk.lake.catalog.loadTable(TableIdentifier.of("main", "packed"));
    try (CloseableIterable<FileScanTask> files = table.newScan().planFiles()) {
      table
          .newRewrite()
          .deleteFile(files.iterator().next().file())
          .addFile(dataFile(table, 1))
          .commit();
    }
    desk.save("packed.csv", "n~9");

    desk.output("refresh", "packed");
    assertThat(desk.lake.rows("packed")).containsExactly("9");
  }

  @Test
  void aSourceThatIsGoneOrEndsElsewhereIsNotReloaded() throws IOException {
    Path gone = desk.save("gone.csv", "n~1");
    desk.output("load", gone);
    Files.delete(gone);
    desk.output("load", desk.save("ends.csv", "n,m~1,5~note"), "--last-line=2");
    desk.save("ends.csv", "n,m~1,5~2,7~note");

    assertThat(desk.complaint("refresh", "gone", "ends"))
        .contains("no longer at", "--last-line 2", "2 of 2");
    assertThat(desk.lake.rows("gone")).containsExactly("1");
  }

  @Test
  void sqliteColumnsGetTheTypesOfTheirValues() throws Exception {
    Path file = desk.folder.resolve("app.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        java.sql.Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          PRAGMA journal_mode = WAL;
          CREATE TABLE "Order Lines" (id INTEGER PRIMARY KEY AUTOINCREMENT, r REAL, price DECIMAL(8,2),
            day DATE, ok BOOLEAN, code TEXT, raw BLOB, mixed);
          INSERT INTO "Order Lines" VALUES
            (9007199254740993, 0.1 + 0.2, 19.99, '2024-02-01', 1, ' 007', x'00ff5c', 1),
            (2, NULL, 5, NULL, 0, '', x'', 'a');
          CREATE VIEW few AS SELECT id FROM "Order Lines";
          """);
      assertThat(desk.output("load", file))
          .contains("few (a view", "'mixed' is text")
          .doesNotContain("sequence");
      assertThat(desk.table("order_lines"))
          .containsExactly(
              "id:long|r:double|price:decimal(18,"
                  + " 2)|day:date|ok:boolean|code:string|raw:binary|mixed:string",
              "2|NULL|5.00|NULL|false||0x|a",
              "9007199254740993|0.30000000000000004|19.99|2024-02-01|true| 007|0x00ff5c|1");
      statement.executeUpdate("CREATE TABLE typed AS SELECT '01/02/2024' AS day");
      assertThat(desk.complaint("load", file, "--from=typed", "--type=day=date"))
          .contains("--date-order");
      desk.output("load", "sqlite:///" + file, "--from=few");

      statement.executeUpdate("DELETE FROM \"Order Lines\" WHERE id > 2");
      assertThat(warnings("few")).contains("has changed");
      desk.output("refresh", "few");
      assertThat(desk.table("few")).containsExactly("id:long", "2");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "oracle://ann:s3cret@127.0.0.1/x",
        "postgresql://ann:s3cret/x",
        "postgres:/ann:s3cret@127.0.0.1/x",
        "postgresql://ann:s3cret@127.0.0.1/x?unknown=1",
        "host=127.0.0.1 password=s3cret"
      })
  void aMistypedConnectionIsNotRepeated(String uri) {
    assertThat(desk.complaint("load", uri)).contains("The connection").doesNotContain("s3cret");
  }

  @Test
  void anAppendNeedsItsTable() throws IOException {
    Path file = desk.save("orders.csv", "n~1");
    desk.output("load", file);

    assertThat(desk.complaint("load", file, "--table=ordres", "--append"))
        .contains("Did you mean 'main.orders'");
  }

  /// The specification hashes 34 to 2017239379.
  @Test
  void anAppendPutsEachRowInItsPartition() throws Exception {
    Schema schema =
        new Schema(
            optional(1, "id", Types.LongType.get()),
            optional(2, "at", Types.TimestampType.withZone()),
            optional(3, "name", Types.StringType.get()),
            optional(4, "day", Types.DateType.get()),
            optional(5, "sum", Types.DecimalType.of(9, 2)));
    Table table =
        desk.lake.create(
            "parted",
            2,
            schema,
            spec ->
                spec.bucket("id", 16)
                    .month("at")
                    .truncate("name", 2)
                    .identity("day")
                    .truncate("sum", 50));
    desk.output(
        "load",
        desk.save(
            "parted.csv",
            "id,at,name,day,sum~34,1969-12-31T23:59:59Z,abc,2024-01-02,10.65~,,é,,~34,1969-12-01,abd,2024-01-02,10.50"),
        "--append");

    table.refresh();
    List<String> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(
          task ->
              files.add(
                  table.spec().partitionToPath(task.partition())
                      + " "
                      + task.file().recordCount()));
    }
    assertThat(files)
        .containsExactlyInAnyOrder(
            "id_bucket="
                + 2017239379 % 16
                + "/at_month=1969-12/name_trunc=ab/day=2024-01-02/sum_trunc=10.50 2",
            "id_bucket=null/at_month=null/name_trunc=%C3%A9/day=null/sum_trunc=null 1");
    assertThat(desk.lake.scan("parted", Set.of("name"), Expressions.equal("id", 34), "%s"))
        .containsExactlyInAnyOrder("abc", "abd");
  }

  private static org.apache.iceberg.DataFile dataFile(Table table, int value)
      throws SQLException, IOException {
    Path file = Path.of(URI.create(table.location())).resolve(UUID.randomUUID() + ".parquet");
    desk.lake.write(file, "SELECT " + value + "::BIGINT AS n", "n: 1");
    return DataFiles.builder(table.spec())
        .withPath(file.toString())
        .withFileSizeInBytes(Files.size(file))
        .withRecordCount(1)
        .build();
  }

  private static String warnings(String table) {
    return desk.lake.ask("preview_rows", table).path("warnings").path(0).asString("");
  }

  private static List<String> allWarnings() {
    String model = "{database: %s, namespace: ['main'], model: 'fresh', ";
    return List.of(
        warnings("fresh"),
        desk.lake
            .weir
            .owner()
            .ask("query_semantic_model", model + "metrics: ['rows']}", desk.lake.id)
            .path("warnings")
            .toString(),
        desk.lake
            .weir
            .owner()
            .ask("list_dimension_values", model + "field: 'f.day'}", desk.lake.id)
            .path("warnings")
            .toString());
  }
}
