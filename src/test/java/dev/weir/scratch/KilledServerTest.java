package dev.weir.scratch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.config.TempFolder;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledServerTest {
  @TempDir Path workspace;
  @TempDir Path temp;

  @Test
  void theNextStartClearsWhatAKillLeftAndSparesWhatIsInUse() throws Exception {
    Set<ProcessHandle> others = ProcessHandle.current().children().collect(Collectors.toSet());
    Path leftover;
    try (Client _ = serverWithALargeTable()) {
      ProcessHandle server =
          ProcessHandle.current()
              .children()
              .filter(child -> !others.contains(child))
              .findFirst()
              .orElseThrow();
      List<ProcessHandle> workers = server.children().toList();
      server.destroyForcibly();
      server.onExit().join();
      leftover = folders().getFirst();

      assertThat(workers).isNotEmpty();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> workers.stream().allMatch(worker -> worker.info().command().isEmpty()));
    }

    try (Client first = serverWithALargeTable()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> Files.notExists(leftover));
      try (TempFolder another = new TempFolder(temp)) {
        another.clearLeftovers();
      }
      assertThat(
              first
                  .answer("run_sql", Agent.json("{sql: 'SELECT count(*) AS n FROM mcp_result_0'}"))
                  .at("/rows/0/n")
                  .asInt())
          .isEqualTo(10_000);
    }
    assertThat(folders()).isEmpty();
  }

  private Client serverWithALargeTable() throws Exception {
    Client client =
        Client.overStdio(
            new ProcessBuilder(
                WeirProcess.command("stdio", "-w", workspace, "--temp-folder", temp)),
            Era.HANDSHAKE);
    client.answer("run_sql", Agent.json("{sql: 'FROM range(10000)', limit: 1}"));
    return client;
  }

  private List<Path> folders() throws IOException {
    try (Stream<Path> entries = Files.list(temp)) {
      return entries.toList();
    }
  }
}
