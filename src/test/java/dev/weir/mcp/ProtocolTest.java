package dev.weir.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.http.HttpDoor;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// What holds on both transports, in both eras.
@ParameterizedClass
@CsvSource({"STDIO, HANDSHAKE", "STDIO, STATELESS", "HTTP, HANDSHAKE", "HTTP, STATELESS"})
@Timeout(60)
class ProtocolTest {
  private final Probes probes = new Probes();
  private final Era era;
  private final Door door;
  @AutoClose private TestWeir weir;
  private HttpDoor server;
  private Peer peer;

  ProtocolTest(Door door, Era era) {
    this.door = door;
    this.era = era;
  }

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    weir = new TestWeir(folder, Map.of("port", "0"));
    if (door == Door.STDIO) {
      peer = new StdioPeer(probes.service(), era);
    } else {
      server =
          new HttpDoor(
              weir.weir().settings(),
              probes.service(),
              _ -> Optional.of(Caller.OWNER),
              weir.weir().exports());
      peer = new HttpPeer(server.endpoint(), "any", era);
    }
  }

  @AfterEach
  void disconnect() throws IOException {
    peer.close();
    if (server != null) {
      server.close();
    }
  }

  @Test
  void introducesItself() throws Exception {
    JsonNode greeting =
        era == Era.HANDSHAKE
            ? peer.ask("initialize", "{protocolVersion: '2025-06-18', capabilities: {}}")
                .path("result")
            : peer.ask("server/discover", "{}").path("result");

    assertThat(greeting.path("instructions").asString()).isEqualTo("Probe away.");
    assertThat(greeting.path("capabilities").propertyNames()).containsExactly("tools");
    assertThat(greeting.findValuesAsString("version")).containsExactly("1.2.3");
    if (era == Era.HANDSHAKE) {
      assertThat(greeting.path("protocolVersion").asString()).isEqualTo("2025-06-18");
      assertThat(
              peer.ask("initialize", "{protocolVersion: '1999-01-01'}")
                  .at("/result/protocolVersion")
                  .asString())
          .isEqualTo("2025-11-25");
      assertThat(peer.ask("ping", "{}").path("result")).isEqualTo(Json.object());
    } else {
      assertThat(greeting.path("supportedVersions")).isEqualTo(Agent.json("['2026-07-28']"));
      assertThat(greeting.path("cacheScope").asString()).isEqualTo("private");
    }
  }

  @Test
  void listsToolsInOrderWithHintsAndPrivately() throws Exception {
    JsonNode list = peer.ask("tools/list", "{}").path("result");

    assertThat(list.path("cacheScope").asString()).isEqualTo("private");
    assertThat(list.path("tools"))
        .extracting(tool -> tool.path("name").asString())
        .containsExactly("echo", "stream", "hold", "steer", "await", "crash");
    assertThat(list.at("/tools/0/annotations"))
        .isEqualTo(
            Agent.json(
                "{readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint:"
                    + " false}"));
  }

  @Test
  void textAndStructureBothHoldTheExactAnswer() throws Exception {
    String text = "Zürich 東京 🌊 \"quoted\"\nnext\r\u2028\0";
    JsonNode numbers =
        Agent.json(
            "[9007199254740993, 0.12345678901234567890123, 1.10, 123456789012345678901234567890]");

    JsonNode result =
        peer.ask("tools/call", "{name: 'echo', arguments: {text: %s, value: %s}}", text, numbers)
            .path("result");

    assertThat(result.at("/structuredContent/text").asString()).isEqualTo(text);
    assertThat(result.at("/structuredContent/value")).hasToString(numbers.toString());
    assertThat(Json.MAPPER.readTree(result.at("/content/0/text").asString()))
        .isEqualTo(result.path("structuredContent"));
  }

  @Test
  void takesArgumentsThatWereSentAsText() throws Exception {
    JsonNode reply = peer.ask("tools/call", "{name: 'echo', arguments: %s}", "{\"text\": \"hi\"}");

    assertThat(reply.at("/result/structuredContent/text").asString()).isEqualTo("hi");
  }

  @Test
  void refusalsAreResultsWithTextOnly() throws Exception {
    assertThat(refusal("{name: 'echo', arguments: {txet: 'hi'}}"))
        .startsWith("invalid_argument: ")
        .contains("Did you mean 'text'?");
    assertThat(refusal("{name: 'echo'}")).startsWith("invalid_argument: ");
    assertThat(refusal("{name: 'echo', arguments: [1]}")).startsWith("invalid_argument: ");
    assertThat(refusal("{name: 'ehco'}"))
        .startsWith("unknown_tool: ")
        .contains("Did you mean 'echo'?");
  }

  @Test
  void answersMalformedMessagesAndGoesOn() throws Exception {
    assertThat(errorCode("{\"jsonrpc\":")).isEqualTo(-32700);
    assertThat(errorCode("[".repeat(100_000))).isEqualTo(-32700);
    assertThat(errorCode("[]")).isEqualTo(-32600);
    assertThat(errorCode("null")).isEqualTo(-32600);
    assertThat(errorCode("{\"jsonrpc\":\"1.0\",\"id\":1,\"method\":\"tools/list\"}"))
        .isEqualTo(-32600);
    assertThat(errorCode("{\"jsonrpc\":\"2.0\",\"id\":null,\"method\":\"tools/list\"}"))
        .isEqualTo(-32600);
    assertThat(errorCode(peer.request(1, "tools/lost", "{}"))).isEqualTo(-32601);
    assertThat(errorCode(peer.request(1, "tools/call", "{}"))).isEqualTo(-32602);

    assertThat(peer.ask("tools/list", "{}").at("/result/tools")).isNotEmpty();
  }

  @Test
  void refusesTextThatIsNotUtf8RatherThanChangeIt() throws Exception {
    peer.sendRaw(
        peer.request(1, "tools/call", "{name: 'echo', arguments: {text: 'Zürich'}}"),
        StandardCharsets.ISO_8859_1);

    assertThat(peer.next().path("error"))
        .isEqualTo(
            Agent.json("{code: -32700, message: 'Parse error: a message must be in UTF-8.'}"));
  }

  @Test
  void refusesAProgressTokenThatNoNotificationCouldCarry() throws Exception {
    String call = "{name: 'echo', arguments: {text: 'hi'}, _meta: {progressToken: ['p']}}";

    assertThat(errorCode(peer.request(1, "tools/call", call))).isEqualTo(-32602);
  }

  @Test
  void reportsRisingProgressThenTheResult() throws Exception {
    peer.send(
        1, "tools/call", "{name: 'hold', arguments: {name: 'a'}, _meta: {progressToken: 'p'}}");

    double first = peer.next().at("/params/progress").asDouble();
    assertThat(peer.next().at("/params/progress").asDouble())
        .as("with nothing to report")
        .isStrictlyBetween(first, 25.0);
    probes.steer("a", 0.25);
    assertThat(nextBeyond(25))
        .isEqualTo(
            Agent.json(
                "{jsonrpc: '2.0', method: 'notifications/progress', params: {progressToken: 'p',"
                    + " progress: 25.0, total: 100.0}}"));
    probes.steer("a", 0.125);
    probes.steer("a", 0.5);
    assertThat(nextBeyond(50).at("/params/progress").asDouble()).isEqualTo(50);
    probes.steer("a", 1);
    assertThat(nextBeyond(100).at("/result/structuredContent/name").asString()).isEqualTo("a");
  }

  /// The next message that is not progress below `percent`.
  private JsonNode nextBeyond(double percent) throws Exception {
    JsonNode message = peer.next();
    return message.at("/params/progress").asDouble(percent) < percent
        ? nextBeyond(percent)
        : message;
  }

  @Test
  void sendsNoProgressWithoutAToken() throws Exception {
    peer.hold(1, "silent");
    probes.steer("silent", 0.5);
    probes.await("silent started");

    // The second call's progress shows that the first has had its chance.
    peer.send(
        2, "tools/call", "{name: 'hold', arguments: {name: 'loud'}, _meta: {progressToken: 7}}");
    probes.steer("loud", 0.75);
    assertThat(peer.next().at("/params/progressToken")).hasToString("7");
    probes.steer("silent", 1);
    assertThat(nextBeyond(100).path("id").asInt()).isEqualTo(1);
    probes.steer("loud", 1);
    assertThat(nextBeyond(100).path("id").asInt()).isEqualTo(2);
  }

  @Test
  void cancelsTheNamedCallAlone() throws Exception {
    peer.hold(1, "number");
    peer.hold("1", "text");
    probes.await("number started");
    probes.await("text started");

    peer.cancel(99);
    peer.cancel(1);

    probes.await("number interrupted");
    if (door == Door.HTTP) {
      assertThat(peer.next().at("/result/content/0/text").asString()).startsWith("cancelled: ");
    }
    probes.steer("text", 1);
    assertThat(peer.next().at("/result/structuredContent/name").asString()).isEqualTo("text");
  }

  @Test
  void hangingUpCancels() throws Exception {
    peer.hold(1, "plain");
    peer.send(
        2,
        "tools/call",
        "{name: 'hold', arguments: {name: 'streamed'}, _meta: {progressToken: 1}}");
    probes.await("plain started");
    probes.await("streamed started");

    peer.close();

    probes.await("plain interrupted");
    probes.await("streamed interrupted");
  }

  @Test
  void answersEachOfManyCallsWhileOneIsHeld() throws Exception {
    peer.hold("held", "a");
    for (int id = 0; id < 100; id++) {
      peer.send(id, "tools/call", "{name: 'echo', arguments: {text: %s}}", "call " + id);
    }

    Set<Integer> answered = new HashSet<>();
    while (answered.size() < 100) {
      JsonNode reply = peer.next();
      assertThat(reply.at("/result/structuredContent/text").asString())
          .isEqualTo("call " + reply.path("id"));
      assertThat(answered.add(reply.path("id").asInt())).isTrue();
    }
    probes.steer("a", 1);
    assertThat(peer.next().path("id").asString()).isEqualTo("held");
  }

  private String refusal(String params) throws Exception {
    JsonNode result = peer.ask("tools/call", params).path("result");
    assertThat(result.path("isError").asBoolean()).isTrue();
    assertThat(result.has("structuredContent")).isFalse();
    return result.at("/content/0/text").asString();
  }

  private int errorCode(String message) throws Exception {
    peer.sendRaw(message);
    return peer.next().at("/error/code").asInt();
  }
}
