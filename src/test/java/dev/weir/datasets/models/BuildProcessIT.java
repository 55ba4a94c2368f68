package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.OWNER;
import static dev.weir.datasets.models.TestProject.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testing.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `weir build` in a process of its own, while this one serves.
class BuildProcessIT {
  @TempDir Path folder;

  @Test
  void aKilledBuildChangesNothingAndTheNextIsServedAtOnce() throws Exception {
    try (TestProject project = new TestProject(folder)) {
      project
          .reset()
          .write("models/builds/answer.yml", "materialization: TABLE")
          .write("models/builds/answer.sql", "SELECT 1")
          .build();
      Models served = project.load();
      Callable<List<String>> answer =
          () -> lines(served.run(OWNER, served.plan("answer", Map.of(), new Placeholders())));
      Path builds = folder.resolve(".weir/builds");

      project.write(
          "models/builds/answer.sql", "SELECT sum(hash(range)) FROM range(100000000000000)");
      Process build = new ProcessBuilder(WeirProcess.command("build", "-w", folder)).start();
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(
              () -> {
                try (Stream<Path> files = Files.walk(builds)) {
                  return files.anyMatch(file -> file.endsWith("next.duckdb"));
                }
              });
      List<ProcessHandle> workers = build.children().toList();
      assertThat(answer.call()).containsExactly("1");
      build.destroyForcibly().waitFor();

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> workers.stream().allMatch(worker -> worker.info().command().isEmpty()));
      assertThat(answer.call()).containsExactly("1");

      project.write("models/builds/answer.sql", "SELECT 2");
      assertThat(WeirProcess.run("build", "-w", folder).out())
          .isEqualTo("build   answer: 1 row\nThe build is live.\n");
      assertThat(answer.call()).containsExactly("2");
      assertThat(builds.toFile().list()).containsExactlyInAnyOrder("live.duckdb", "lock");
    }
  }
}
