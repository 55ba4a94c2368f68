package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Keys;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.wiring.Door;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Every release must open a workspace of format version 1, kept here as its backup.
///
/// Until that version is released, `mvn test -Dtest=FormatVersion1Test -Dformat1.update` makes it
/// anew. After that it must never change.
class FormatVersion1Test {
  private static final Path KEPT = Path.of("src/test/resources/dev/weir/lakehouse/format-1");
  private static final Path BACKUP = KEPT.resolve("workspace.zip");
  private static final Path KEY = KEPT.resolve("key-of-ana.txt");
  private static final Map<String, String> EMBEDDED = Map.of("control_database", "");

  @BeforeAll
  static void makeIfAsked(@TempDir Path folder) throws Exception {
    if (System.getProperty("format1.update") == null) {
      return;
    }
    Files.createDirectories(KEPT);
    run("team", "add", "partners", "-w", folder);
    run("user", "add", "bob", "--role", "writer", "-w", folder);
    run("user", "add", "ana", "--team", "partners", "--role", "reader", "-w", folder);
    Files.writeString(KEY, run("key", "create", "ana", "-w", folder));
    try (TestWeir weir = new TestWeir(folder, EMBEDDED)) {
      Sales sales = new Sales(weir, folder, "sales");
      String id = sales.load("orders", CREATE, 1, 3);
      sales.load("orders", APPEND, 3, 5);
      sales.load("hidden", CREATE, 1, 2);
      sales.publish(Caller.OWNER, "orders");
      String partners =
          weir.weir()
              .store()
              .read(
                  control ->
                      control.first(
                          row -> row.getString(1), "SELECT id FROM teams WHERE name = 'partners'"))
              .orElseThrow();
      weir.owner()
          .ask(
              "create_share",
              "{database: %s, name: 'orders', recipient_team: %s, objects: [{kind: 'table',"
                  + " namespace: ['shop'], name: 'orders'}]}",
              id,
              partners);
    }
    Files.deleteIfExists(BACKUP);
    run("backup", BACKUP, "-w", folder);
  }

  @CanIgnoreReturnValue
  private static String run(Object... arguments) {
    WeirProcess.Finished finished = WeirProcess.runHere(arguments);
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished.out();
  }

  @Test
  void itOpensAndGivesTheSameAnswers(@TempDir Path folder) throws Exception {
    run("restore", BACKUP, "-w", folder);

    assertThat(run("user", "list", "-w", folder))
        .containsPattern("ana.*partners")
        .containsPattern("bob.*writer");
    try (TestWeir weir = new TestWeir(folder, EMBEDDED)) {
      Sales sales = new Sales(weir, folder, "sales");
      Caller holder =
          new Keys(weir.weir().store()).holder(Files.readString(KEY).strip()).orElseThrow();
      Agent ana = weir.agent(holder, Door.HTTP);
      LakeTable orders = sales.open().table(TableName.parse("shop.orders")).orElseThrow();

      assertThat(sales.total(weir.owner(), "orders")).isEqualTo(2 + 4 + 6 + 8);
      assertThat(sales.preview(ana, "orders")).containsExactly("1|2", "2|4", "3|6", "4|8");
      assertThat(ana.refusal("preview_rows", sales.in("table: 'hidden'"))).contains("not shared");
      assertThat(orders.metadata().snapshots())
          .map(snapshot -> orders.at(snapshot.snapshotId()).rowCount())
          .containsExactly(2L, 4L);

      sales.load("orders", APPEND, 5, 6);
      run("maintain", "-w", folder, "--history=0m", "--grace=0m", "--idle");
      assertThat(sales.total(weir.owner(), "orders")).isEqualTo(30);
    }
  }
}
