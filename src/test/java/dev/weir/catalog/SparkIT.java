package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.SeaweedFs;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Real Spark writes through the catalog, set up as `weir connect` says, and Weir has to read what
/// Spark itself reads.
class SparkIT {
  @TempDir static Path folder;
  private static CatalogSite site;
  private static CatalogSite remote;
  private static Spark spark;

  @BeforeAll
  static void start() throws IOException {
    site = new CatalogSite(Files.createDirectory(folder.resolve("workspace")), Map.of());
    remote =
        new CatalogSite(
            Files.createDirectory(folder.resolve("remote")), SeaweedFs.shared().settings("spark"));
    spark =
        new Spark(
            Files.createDirectory(folder.resolve("spark")),
            site.setup("spark")
                + remote
                    .setup("spark")
                    .replace("catalog.weir", "catalog.remote")
                    .replace("WEIR_KEY", "REMOTE_KEY"),
            Map.of("WEIR_KEY", site.writer.token(), "REMOTE_KEY", remote.writer.token()));
    spark.run("CREATE NAMESPACE weir.sales.europe");
    spark.run("USE weir.sales.europe");
  }

  @AfterAll
  static void stop() throws IOException {
    spark.close();
    site.close();
    remote.close();
  }

  @CanIgnoreReturnValue
  private static List<String> compare(String table) throws IOException {
    List<String> theirs =
        spark.run("SELECT * FROM " + table).stream()
            .map(row -> row.replace("null", "NULL"))
            .toList();
    assertThat(site.rows("sales.europe", table))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(theirs);
    return theirs;
  }

  /// Spark reads the same rows, with the same lineage, from the files that Weir has compacted.
  private static void maintainAndCompare(String table, int version) throws IOException {
    String everything =
        "SELECT *"
            + (version < 3 ? "" : ", _row_id, _last_updated_sequence_number")
            + " FROM "
            + table;
    List<String> before = spark.run(everything);
    WeirProcess.Finished upkeep =
        WeirProcess.runHere(
            "maintain",
            "sales.europe." + table,
            "--history=0m",
            "--grace=0m",
            "--idle",
            "-w",
            site.weir.weir().workspace().root());
    assertThat(upkeep.out()).as(upkeep.err()).contains(" into ").doesNotContain("Not compacted");
    spark.run("REFRESH TABLE " + table);
    assertThat(spark.run("SELECT * FROM weir.sales.europe." + table + ".delete_files")).isEmpty();
    assertThat(spark.run(everything)).containsExactlyInAnyOrderElementsOf(before);
  }

  @ParameterizedTest
  @CsvSource({"2, PARQUET", "3, PUFFIN"})
  void aPartitionedEvolvedTableWithDeletesIsReadRight(int version, String deleteFormat)
      throws IOException {
    String table = "orders" + version;
    List<String> steps =
        List.of(
            """
            CREATE TABLE $ (id int, city string, placed date, amount decimal(6,2), note string)
            PARTITIONED BY (city, months(placed))
            TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = 'merge-on-read',
              'write.update.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read')
            """
                    .formatted(version)
                + """
                ; INSERT INTO $ SELECT id, element_at(array('Den Haag', 'a/b=c', 'Zürich', NULL), cast(id % 4 + 1 AS int)),
                  date'2024-01-20' + cast(id AS int), id * 1.25, 'old' FROM range(36)
                """,
            "DELETE FROM $ WHERE id % 5 = 0",
            """
            ALTER TABLE $ RENAME COLUMN amount TO total; ALTER TABLE $ ALTER COLUMN total TYPE decimal(12,2);
            ALTER TABLE $ ALTER COLUMN id TYPE bigint; ALTER TABLE $ DROP COLUMN note;
            ALTER TABLE $ ADD COLUMN note string AFTER id; ALTER TABLE $ ADD COLUMN amount int
            """,
            """
            ALTER TABLE $ DROP PARTITION FIELD city; ALTER TABLE $ ADD PARTITION FIELD bucket(2, id);
            INSERT INTO $ SELECT 5000000000 + id, 'new', 'Oslo', date'2024-03-25' + cast(id AS int), 1234567.89, id FROM range(12)
            """,
            "UPDATE $ SET total = total + 1, note = 'raised' WHERE id % 3 = 1",
            """
            MERGE INTO $ t USING (SELECT id * 7 AS id FROM range(9)) s ON t.id = s.id
            WHEN MATCHED AND t.id < 15 THEN DELETE WHEN MATCHED THEN UPDATE SET amount = -1
            WHEN NOT MATCHED THEN INSERT (id, note) VALUES (s.id, 'merged')
            """);
    for (String step : steps) {
      for (String statement : step.replace("$", table).split(";", -1)) {
        spark.run(statement);
      }
      compare(table);
    }
    List<String> rows = compare(table);
    String snapshot =
        spark.run("SELECT snapshot_id FROM weir.sales.europe." + table + ".refs").getFirst();

    assertThat(
            spark.run(
                "SELECT DISTINCT file_format FROM weir.sales.europe." + table + ".delete_files"))
        .containsExactly(deleteFormat);
    assertThat(spark.run("SELECT DISTINCT spec_id FROM weir.sales.europe." + table + ".data_files"))
        .hasSize(2);
    maintainAndCompare(table, version);
    spark.run(
        "CALL weir.system.rewrite_data_files(table => 'sales.europe.%s', options => map('rewrite-all', 'true'))"
            .formatted(table));
    spark.run(
        "CALL weir.system.expire_snapshots(table => 'sales.europe.%s', older_than => timestamp'2999-01-01')"
            .formatted(table));
    assertThat(spark.run("SELECT snapshot_id FROM weir.sales.europe." + table + ".snapshots"))
        .hasSize(1)
        .doesNotContain(snapshot);
    assertThat(compare(table)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void onS3SparkWritesWithVendedCredentials() throws IOException {
    spark.run("CREATE NAMESPACE remote.main");
    spark.run(
        """
        CREATE TABLE remote.main.numbers PARTITIONED BY (odd)
        TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS SELECT id, id % 2 AS odd FROM range(5)
        """);
    spark.run("DELETE FROM remote.main.numbers WHERE id IN (1, 2)");

    assertThat(remote.rows("main", "numbers"))
        .containsExactlyInAnyOrder("0|0", "3|1", "4|0")
        .containsExactlyInAnyOrderElementsOf(spark.run("SELECT * FROM remote.main.numbers"));
  }

  @Test
  void sparkStagesReplacesRenamesAndReadsWhatWeirLoaded() throws IOException {
    Path csv =
        Files.writeString(folder.resolve("in.csv"), "day,name\n2024-01-01,Al\n2024-02-01,Zoë\n");
    String load =
        "load -w %s %s --database lake --table sales.europe."
            .formatted(folder.resolve("workspace"), csv);
    assertThat(WeirProcess.runHere((Object[]) (load + "loaded").split(" ", -1)).status()).isZero();

    spark.run("CREATE TABLE copy AS SELECT 1 AS one");
    spark.run("CREATE OR REPLACE TABLE copy AS SELECT * FROM loaded WHERE day > '2024-01-15'");
    spark.run("ALTER TABLE copy RENAME TO sales.europe.later");
    assertThat(WeirProcess.runHere((Object[]) (load + "later --append").split(" ", -1)).status())
        .isZero();
    spark.run("REFRESH TABLE later");
    spark.run("CREATE VIEW names AS SELECT 1 AS one");
    spark.run("CREATE OR REPLACE VIEW names AS SELECT DISTINCT name FROM later");

    assertThat(compare("later"))
        .containsExactlyInAnyOrder("2024-02-01|Zoë", "2024-02-01|Zoë", "2024-01-01|Al");
    assertThat(spark.run("SELECT * FROM names")).containsExactlyInAnyOrder("Al", "Zoë");
    spark.run("DROP TABLE later PURGE");
    assertThat(site.writer.get("/namespaces/sales%1Feurope/tables/later").status()).isEqualTo(404);
  }
}
