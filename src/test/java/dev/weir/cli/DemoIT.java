package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The README's first command, through the real launcher.
class DemoIT {
  @TempDir Path folder;

  @Test
  void playsEachKindOfQuestionAndCanBeRunAgain() throws Exception {
    WeirProcess.Finished first = demo();

    assertThat(first.status()).as(first.err()).isZero();
    assertThat(first.out())
        .contains(
            "> query_semantic_model",
            "> run_sql",
            "> zonal_stats",
            "> get_dataset_results_from_shop",
            "claude mcp add weir");
    assertThat(
            Pattern.compile("(?m)^ +([a-z_]+): [A-Z]")
                .matcher(first.out())
                .results()
                .map(refusal -> refusal.group(1)))
        .as("the refusals shown")
        .containsExactly("fan_out");
    assertThat(first.out())
        .containsPattern("Amsterdam +" + Pattern.quote(revenueOfTheFirstShop().toPlainString()))
        .containsPattern("city +revenue +median");
    assertThat(demo().out()).isEqualTo(first.out());
  }

  @Test
  void leavesAFolderWithOtherThingsAlone() throws Exception {
    Path own =
        Files.writeString(
            Files.createDirectory(folder.resolve("weir-demo")).resolve("notes.txt"), "mine");

    assertThat(demo().err()).contains("has other things in it", "-w");
    assertThat(own.getParent().toFile().list()).containsExactly("notes.txt");
  }

  private BigDecimal revenueOfTheFirstShop() throws IOException {
    return Files.readAllLines(folder.resolve("weir-demo/data/sales.csv")).stream()
        .map(line -> line.split(",", -1))
        .filter(cells -> cells[2].equals("0"))
        .map(cells -> new BigDecimal(cells[6]))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private WeirProcess.Finished demo() throws IOException, InterruptedException {
    return WeirProcess.finish(
        new ProcessBuilder(Path.of("weir").toAbsolutePath().toString(), "demo")
            .directory(folder.toFile()));
  }
}
