package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The servers as processes: what they write, and what they leave behind.
@Timeout(120)
class ServerProcessTest {
  private static final String QUERY =
      "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"run_sql\",\"arguments\":{\"sql\":\"SELECT"
          + " 'é' AS e\"}}}\n";

  @TempDir private Path folder;
  @TempDir private Path temp;
  private Process server;

  @AfterEach
  void stop() {
    server.destroyForcibly();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stdioSaysOnlyJsonRpcAndClearsUp(boolean isSignalled) throws Exception {
    start("stdio");
    server.getOutputStream().write(QUERY.getBytes(UTF_8));
    server.getOutputStream().flush();
    BufferedReader replies = server.inputReader(UTF_8);
    assertThat(
            Json.MAPPER
                .readTree(replies.readLine())
                .at("/result/structuredContent/rows")
                .toString())
        .contains("é");
    assertThat(temp).isNotEmptyDirectory();
    List<ProcessHandle> workers = server.children().toList();

    if (isSignalled) {
      server.toHandle().destroy();
    } else {
      server.getOutputStream().close();
    }

    assertThat(server.waitFor()).isEqualTo(isSignalled ? 143 : 0);
    assertThat(replies.lines()).isEmpty();
    assertThat(server.errorReader(UTF_8).lines()).isEmpty();
    assertThat(temp).isEmptyDirectory();
    assertThat(folder).isEmptyDirectory();
    assertThat(workers)
        .isNotEmpty()
        .allSatisfy(worker -> assertThat(worker.onExit().join().isAlive()).isFalse());
  }

  @Test
  void serveAnnouncesItsAddressAndClearsUpOnASignal() throws Exception {
    WeirProcess.runHere("user", "add", "ana", "-w", folder);
    String key = WeirProcess.runHere("key", "create", "ana", "-w", folder).out().strip();
    start("serve");
    URI endpoint =
        URI.create(server.inputReader(UTF_8).readLine().replace("Weir serves MCP at ", ""));
    try (Client client = Client.overHttp(endpoint, key, Era.STATELESS)) {
      client.answer("run_sql", Agent.json("{sql: 'SELECT 1'}"));
    }

    server.toHandle().destroy();

    assertThat(server.waitFor()).isEqualTo(143);
    assertThat(server.errorReader(UTF_8).lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("The console is at " + endpoint.resolve("/")),
            line -> assertThat(line).startsWith("There is no administrator. To make one"));
    assertThat(temp).isEmptyDirectory();
  }

  private void start(String command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            WeirProcess.command(command, "--port", 0, "--temp-folder", temp, "-w", folder));
    builder.environment().clear();
    server = builder.start();
  }
}
