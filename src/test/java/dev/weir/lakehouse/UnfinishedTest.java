package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnfinishedTest {
  @TempDir Path folder;

  @Test
  void upkeepClearsWhatKillsLeftAndNothingElse() throws Exception {
    try (TestWeir weir = new TestWeir(folder)) {
      Sales kept = new Sales(weir, folder, "kept");
      String keptId = kept.load("orders", CREATE, 1, 3);
      String doomedId = new Sales(weir, folder, "doomed").load("orders", CREATE, 1, 3);
      Path warehouse = weir.weir().workspace().warehouse();
      assertThat(warehouse.toFile().list()).containsExactlyInAnyOrder(keptId, doomedId);
      beginDeleting(weir, doomedId);
      Files.createFile(warehouse.resolve(keptId + ".new"));
      Files.createFile(warehouse.resolve("db-killed.new"));
      Files.createDirectories(warehouse.resolve("db-killed/table"));
      Files.createDirectories(warehouse.resolve("db-unknown/table"));
      Path neverLocked = Files.createDirectory(folder.resolve(".weir/weir-tmp-1"));

      WeirProcess.runHere("maintain", "--dry-run", "-w", folder);
      assertThat(warehouse.toFile().list()).hasSize(6);
      assertThat(WeirProcess.runHere("maintain", "-w", folder).out())
          .contains("a load that did not finish", "Finished deleting database 'doomed'");

      assertThat(warehouse.toFile().list()).containsExactlyInAnyOrder(keptId, "db-unknown");
      assertThat(neverLocked).doesNotExist();
      assertThat(weir.owner().ask("list_databases", "{}").path("databases")).hasSize(1);
      assertThat(kept.preview(weir.owner(), "orders")).containsExactly("1|2", "2|4");
    }
  }

  @Test
  void aDatabaseThatCannotBeDeletedHoldsUpNoOtherUpkeep() throws Exception {
    try (TestWeir weir = new TestWeir(folder)) {
      String stuckId = new Sales(weir, folder, "stuck").load("orders", CREATE, 1, 3);
      beginDeleting(weir, stuckId);
      // Not even root can look for its cached files behind a link to itself.
      Path cache = weir.weir().workspace().cache();
      Files.createSymbolicLink(cache, cache);
      Sales kept = new Sales(weir, folder, "kept");
      kept.load("orders", CREATE, 1, 3);
      kept.load("orders", APPEND, 3, 5);

      WeirProcess.Finished upkeep =
          WeirProcess.runHere(
              "maintain", "--history", "0m", "--grace", "0m", "--idle", "-w", folder);

      assertThat(upkeep.out()).contains("Freed", "stuck: ");
      assertThat(upkeep.err()).contains("Upkeep failed for stuck.");
    }
  }

  private static void beginDeleting(TestWeir weir, String databaseId) {
    weir.weir()
        .store()
        .write(
            control ->
                control.update(
                    "UPDATE databases SET status = 'deleting' WHERE id = ?", databaseId));
  }
}
