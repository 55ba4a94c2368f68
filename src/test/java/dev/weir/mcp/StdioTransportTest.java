package dev.weir.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class StdioTransportTest {
  private final Probes probes = new Probes();
  @AutoClose private StdioPeer peer;

  @BeforeEach
  void connect() throws IOException {
    peer = new StdioPeer(probes.service(), Era.HANDSHAKE);
  }

  @Test
  void takesALineOfTwoMebibytesAndAnswersALongerOne() throws Exception {
    String ping = peer.request(1, "ping", "{}");
    String longest = ping + " ".repeat((2 << 20) - ping.length());

    peer.sendRaw(longest + " ");
    assertThat(peer.next().at("/error/message").asString()).contains("2 MiB");
    peer.sendRaw(longest);
    assertThat(peer.next().has("result")).isTrue();
  }

  @Test
  void skipsBlankLinesAndResponsesAndTakesCarriageReturns() throws Exception {
    peer.sendRaw("\r");
    peer.sendRaw("");
    peer.sendRaw(Agent.json("{jsonrpc: '2.0', id: 5, result: {}}").toString());
    peer.sendRaw(Agent.json("{jsonrpc: '2.0', id: 1, method: 'tools/list'}") + "\r");

    assertThat(peer.hangUp())
        .singleElement()
        .satisfies(reply -> assertThat(reply.at("/result/tools")).isNotEmpty());
  }

  @Test
  void repliesToEveryRequestBeforeItExits() throws Exception {
    peer.send(1, "initialize", "{}");
    peer.hold(2, "endless");
    peer.send(3, "tools/list", "{}");

    assertThat(peer.hangUp())
        .extracting(reply -> reply.path("id").asInt())
        .containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void aCallCancelledOnTheNextLineGetsNoReply() throws Exception {
    for (int id = 0; id < 200; id++) {
      peer.hold(id, "a");
      peer.cancel(id);
    }

    assertThat(peer.hangUp()).isEmpty();
  }

  @Test
  void namesTheVersionsItHasToAClientOfAnUnknownOne() throws Exception {
    JsonNode error =
        peer.ask("tools/list", "{_meta: {'io.modelcontextprotocol/protocolVersion': '2099-01-01'}}")
            .path("error");

    assertThat(error.path("code").asInt()).isEqualTo(-32022);
    assertThat(error.at("/data/supported/0").asString()).isEqualTo("2026-07-28");
  }

  @Test
  void keepsAFaultsTextFromTheClient() throws Exception {
    JsonNode reply =
        peer.ask(
            "tools/call", "{name: 'crash', arguments: {name: 'a fault that this test provokes'}}");

    assertThat(reply.at("/result/content/0/text").asString())
        .startsWith("internal: ")
        .doesNotContain("provokes");
  }
}
