package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest {
  @TempDir private static Path folder;
  @AutoClose private static TestWeir weir;
  private static Path backup;

  @TempDir private Path elsewhere;

  @BeforeAll
  static void save() throws Exception {
    Path workspace = Files.createDirectory(folder.resolve("workspace"));
    Files.writeString(workspace.resolve("weir.yml"), "query_slots: 1\n");
    weir = new TestWeir(workspace, Map.of("control_database", ""));
    new Sales(weir, folder, "sales").load("t", CREATE, 0, 2);
    backup = folder.resolve("backup.zip");
    assertThat(run("backup", backup, "-w", workspace)).contains("Saved 6 files", "Left out");
  }

  private static String run(Object... arguments) {
    WeirProcess.Finished finished = WeirProcess.runHere(arguments);
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished.out();
  }

  private static String complaint(Object... arguments) {
    WeirProcess.Finished finished = WeirProcess.runHere(arguments);
    assertThat(finished.status()).isOne();
    return finished.err();
  }

  @Test
  void aBackupMadeBesideAWriterIsWholeAndWorksElsewhere() throws Exception {
    Path root = weir.weir().workspace().root();
    Sales sales = new Sales(weir, folder, "busy");
    sales.load("t", CREATE, 0, 2);
    Path file = elsewhere.resolve("busy.zip");
    FutureTask<String> saving = new FutureTask<>(() -> run("backup", file, "-w", root));
    Thread.ofPlatform().start(saving);
    for (int row = 2; !saving.isDone(); row += 2) {
      sales.load("t", APPEND, row, row + 2);
    }
    assertThat(saving.get()).doesNotContain("damaged");
    weir.owner().ask("delete_database", "{database: %s, confirm_name: 'busy'}", sales.open().id());

    Path restored = elsewhere.resolve("new place");
    run("restore", file, "-w", restored);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(restored.resolve(".weir"))))
        .isEqualTo("rwx------");
    assertThat(restored.toFile().list()).containsExactlyInAnyOrder(".weir", "weir.yml");
    try (TestWeir again = new TestWeir(restored, Map.of("control_database", ""))) {
      Sales copy = new Sales(again, folder, "busy");
      copy.publish(Caller.OWNER, "t");
      long rows = copy.open().table(TableName.parse("shop.t")).orElseThrow().rowCount();
      assertThat(rows).isPositive().isEven();
      for (int load = 0; load < 4; load++) {
        copy.load("t", APPEND, -load - 1, -load);
      }
      assertThat(run("maintain", "-w", restored, "--history=0m", "--grace=0m", "--idle"))
          .contains(" into 1");
      assertThat(copy.total(again.owner(), "t")).isEqualTo(rows * (rows - 1) - 20);
    }
  }

  @Test
  void aDamagedTableIsSavedAsItIsAndNamed() throws Exception {
    Sales sales = new Sales(weir, folder, "broken");
    String id = sales.load("t", CREATE, 0, 2);
    Storage storage = sales.open().storage();
    storage.list().stream()
        .filter(file -> file.location().endsWith("-m0.avro"))
        .forEach(file -> storage.io().deleteFile(file.location()));
    Path file = elsewhere.resolve("broken.zip");

    assertThat(run("backup", file, "-w", weir.weir().workspace().root()))
        .contains("'shop.t' in database 'broken' is damaged");

    try (FileSystem zip = FileSystems.newFileSystem(file);
        Stream<Path> saved = Files.walk(zip.getPath(".weir/warehouse", id))) {
      assertThat(saved.filter(Files::isRegularFile)).hasSize(3);
    }
    weir.owner().ask("delete_database", "{database: %s, confirm_name: 'broken'}", id);
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    Path root = weir.weir().workspace().root();
    Files.writeString(elsewhere.resolve("weir.yml"), "query_slots: 3\n");

    assertThat(complaint("backup", backup, "-w", root)).contains("exists already");
    assertThat(complaint("restore", backup, "-w", root)).contains("never overwrites");
    assertThat(complaint("restore", backup, "-w", elsewhere)).contains("differs from the backup's");
    assertThat(elsewhere.toFile().list()).containsExactly("weir.yml");
    assertThat(elsewhere.resolve("weir.yml")).hasContent("query_slots: 3");
  }

  @ParameterizedTest
  @CsvSource({
    "changed, does not match its checksum",
    "lacking, it lacks",
    "extra, incomplete",
    "cut, cut short",
    "later, Upgrade Weir"
  })
  void aDamagedBackupRestoresNothing(String damage, String cause) throws IOException {
    Path file = Files.copy(backup, folder.resolve(damage + ".zip"));
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      switch (damage) {
        case "changed" -> Files.writeString(zip.getPath("weir.yml"), "query_slots: 2\n");
        case "lacking" -> Files.delete(zip.getPath("weir.yml"));
        case "later" -> Files.writeString(zip.getPath("weir-backup.json"), "{\"format\": 2}");
        default -> Files.writeString(zip.getPath("extra"), "");
      }
    }
    if (damage.equals("cut")) {
      Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 2000));
    }

    assertThat(complaint("restore", file, "-w", elsewhere)).contains(cause);
    assertThat(elsewhere).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../out", ".weir/warehouse/../../../../out", "ABSOLUTE", ".env"})
  void anEntryThatLeavesItsPlaceIsRefused(String entry) throws IOException {
    String path = entry.replace("ABSOLUTE", elsewhere.resolve("out").toString());
    String empty = Hashing.sha256().hashBytes(new byte[0]).toString();
    Path file = elsewhere.resolve("made.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry(path));
      zip.putNextEntry(new ZipEntry(".weir/control.db"));
      zip.putNextEntry(new ZipEntry("weir-backup.json"));
      zip.write(
          Json.MAPPER.writeValueAsBytes(
              Agent.json(
                  "{format: 1, madeAt: '', notes: [], files: [{path: %s, bytes: 0, sha256: %s},"
                      + " {path: '.weir/control.db', bytes: 0, sha256: %s}]}",
                  path, empty, empty)));
    }

    assertThat(complaint("restore", file, "-w", elsewhere.resolve("in"))).contains("has no place");
    assertThat(elsewhere.toFile().list()).containsExactly("made.zip");
  }

  @ParameterizedTest
  @ValueSource(strings = {"backup", "restore"})
  void postgresHasItsOwnTools(String command) {
    assertThat(
            complaint(
                command,
                backup,
                "-w",
                elsewhere,
                "--control-database",
                "postgresql://weir@127.0.0.1/weir"))
        .contains("pg_dump");
  }
}
