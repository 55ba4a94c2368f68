package dev.weir.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.http.HttpDoor;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.testing.WeirProcess.Finished;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.Door;
import dev.weir.wiring.DoorWiring;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// The official TypeScript clients and the Inspector, which `.ci/install.d/mcp-clients.sh`
/// installs.
@Timeout(120)
class OfficialClientsIT {
  private static final Path CLIENTS = Path.of("src/test/clients").toAbsolutePath();

  @TempDir private Path folder;
  private TestWeir weir;
  private HttpDoor door;

  static Stream<Object[]> clients() {
    return Stream.of(Door.STDIO, Door.HTTP)
        .flatMap(
            door -> Stream.of("v1", "v2", "v2-auto").map(library -> new Object[] {library, door}));
  }

  @BeforeEach
  void open() {
    assertThat(CLIENTS.resolve("node_modules")).as("Run 'npm ci' in %s first", CLIENTS).exists();
    weir = new TestWeir(folder, Map.of("port", "0"));
  }

  @AfterEach
  void close() {
    if (door != null) {
      door.close();
    }
    if (weir != null) {
      weir.close();
    }
  }

  @ParameterizedTest
  @MethodSource("clients")
  void typeScriptClientGetsExactAnswers(String library, Door way) throws Exception {
    JsonNode seen =
        node(
            List.of("converse.js", library, "weir"),
            way == Door.HTTP ? serveWeir() : WeirProcess.command("stdio", "-w", folder));

    if (!library.equals("v1")) {
      assertThat(seen.path("version").asString())
          .isEqualTo(library.equals("v2") ? "2025-11-25" : "2026-07-28");
    }
    assertThat(seen.path("instructions").asString()).contains("run_sql");
    assertThat(seen.path("tools")).map(JsonNode::asString).contains("run_sql", "export_table");
    assertThat(seen.at("/answer/rows").toString()).contains("\"9007199254740995\"");
    assertThat(seen.at("/refusal/isError").asBoolean()).isTrue();
    assertThat(seen.at("/refusal/content/0/text").asString()).contains("Unknown argument 'query'");
  }

  @ParameterizedTest
  @MethodSource("clients")
  void typeScriptClientSeesProgressAndCancels(String library, Door way) throws Exception {
    JsonNode seen =
        node(
            List.of("converse.js", library, "probes"),
            way == Door.HTTP ? serveProbes() : WeirProcess.java(Probes.class));

    assertThat(seen.path("progress")).hasToString("[25,50]");
    assertThat(seen.path("cancelled").asString()).isEqualTo("doomed interrupted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"STDIO", "HTTP"})
  void inspectorFindsNoFaultInTheListAndCallsATool(Door way) throws Exception {
    List<String> target =
        way == Door.HTTP ? serveWeir() : WeirProcess.command("stdio", "-w", folder);
    JsonNode server =
        way == Door.HTTP
            ? Agent.json(
                "{type: 'http', url: %s, headers: {Authorization: %s}}",
                target.getFirst(), "Bearer " + target.getLast())
            : Agent.json(
                "{command: %s, args: %s}", target.getFirst(), target.subList(1, target.size()));
    Path config =
        Files.writeString(
            folder.resolve("mcp.json"), Agent.json("{mcpServers: {weir: %s}}", server).toString());
    List<String> inspector =
        List.of(
            "node_modules/.bin/mcp-inspector",
            "--cli",
            "--config",
            config.toString(),
            "--server",
            "weir",
            "--method");

    JsonNode list = node(inspector, List.of("tools/list", "--strict"));
    JsonNode result =
        node(
            inspector,
            List.of("tools/call", "--tool-name", "run_sql", "--tool-arg", "sql=SELECT 6 * 7 AS n"));

    assertThat(list.path("tools")).map(tool -> tool.path("name").asString()).contains("run_sql");
    assertThat(result.at("/structuredContent/rows").toString()).contains("42");
  }

  /// Returns the URL and a key.
  private List<String> serveWeir() {
    Store store = weir.weir().store();
    Caller.User user =
        new Users(store).add(new Users.NewUser("ana", Role.ADMIN, AccessLevel.MEMBER, false));
    door = DoorWiring.serveHttp(weir.weir());
    return List.of(door.endpoint().toString(), new Keys(store).create(user));
  }

  private List<String> serveProbes() {
    door =
        new HttpDoor(
            weir.weir().settings(),
            new Probes().service(),
            _ -> Optional.of(Caller.OWNER),
            weir.weir().exports());
    return List.of(door.endpoint().toString(), "any");
  }

  private JsonNode node(List<String> program, List<String> arguments) throws Exception {
    ProcessBuilder node =
        new ProcessBuilder(
            Stream.of(List.of("node"), program, arguments).flatMap(List::stream).toList());
    node.environment().put("HOME", folder.toString());
    Finished run = WeirProcess.finish(node.directory(CLIENTS.toFile()));
    assertThat(run.status()).as(run.err()).isZero();
    return Json.MAPPER.readTree(run.out());
  }
}
