package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.SeaweedFs;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

/// Upkeep of a database on a real S3 server.
class UpkeepOnS3IT {
  private final String prefix = UUID.randomUUID().toString();
  private final SeaweedFs s3 = SeaweedFs.shared();

  UpkeepOnS3IT() throws IOException {}

  private String run(Path workspace, Object... arguments) {
    WeirProcess.Finished finished =
        WeirProcess.runHere(
            Stream.concat(
                    Stream.of(arguments),
                    Stream.of("-w", workspace, "--s3-endpoint", s3.endpoint()))
                .toArray());
    assertThat(finished.status()).as(finished.out() + finished.err()).isZero();
    return finished.out();
  }

  @Test
  void aDatabaseIsTidiedButNotByARestoredCopy(@TempDir Path folder, @TempDir Path copy)
      throws Exception {
    Map<String, String> settings = new HashMap<>(s3.settings(prefix));
    settings.put("control_database", "");
    try (TestWeir weir = new TestWeir(folder, settings)) {
      Sales sales = new Sales(weir, folder, "sales");
      String id = sales.load("t", CREATE, 4, 20_000);
      assertThat(run(folder, "backup", folder.resolve("backup.zip"))).contains("'sales' are on S3");
      for (int row = 0; row < 4; row++) {
        sales.load("t", APPEND, row, row + 1);
      }
      sales.publish(Caller.OWNER, "t");
      String handle = LivingWorkspaceTest.plannedHandle(sales, "t", 1);
      for (String key : List.of(id + "/killed/data/0.parquet", id + "-neighbour/data/0.parquet")) {
        s3.admin()
            .putObject(
                put -> put.bucket(SeaweedFs.BUCKET).key(prefix + "/" + key),
                RequestBody.fromString("rows"));
      }
      List<String> before = s3.keys(prefix);

      run(copy, "restore", folder.resolve("backup.zip"));
      assertThat(run(copy, "maintain", "--history=0m", "--grace=0m", "--idle"))
          .contains("was restored");
      assertThat(s3.keys(prefix)).isEqualTo(before);

      assertThat(run(folder, "maintain")).contains("5 into 1");
      assertThat(s3.keys(prefix)).containsAll(before);

      run(folder, "maintain", "--history=0m", "--grace=0m", "--idle");
      assertThat(s3.keys(prefix))
          .filteredOn(key -> key.endsWith(".parquet"))
          .hasSize(2)
          .anyMatch(key -> key.contains("neighbour"));
      assertThat(sales.total(weir.owner(), "t")).isEqualTo(20_000L * 19_999);

      for (Path cached : sales.copies()) {
        Files.delete(cached);
      }
      assertThat(weir.owner().refusal("run_sql", "{sql: %s}", "FROM " + handle))
          .startsWith("expired");
    }
  }
}
