package dev.weir.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.http.HttpDoor;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.wiring.Door;
import dev.weir.wiring.DoorWiring;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class GuideTest {
  private static final String GUIDE = "weir://guides/semantic-models";

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"STDIO, HANDSHAKE", "STDIO, STATELESS", "HTTP, HANDSHAKE", "HTTP, STATELESS"})
  void servesTheManualsPageAndAPromptThatNamesRealTools(Door door, Era era) throws Exception {
    String page = Files.readString(Path.of("docs/semantic-models.md"));
    try (TestWeir weir = new TestWeir(folder, Map.of("port", "0"));
        HttpDoor server = serve(weir);
        Peer peer =
            door == Door.STDIO
                ? new StdioPeer(DoorWiring.mcp(weir.weir(), door), era)
                : new HttpPeer(server.endpoint(), "any", era)) {
      JsonNode greeting =
          era == Era.HANDSHAKE ? peer.ask("initialize", "{}") : peer.ask("server/discover", "{}");
      JsonNode prompt =
          peer.ask(
                  "prompts/get",
                  "{name: 'build_semantic_model', arguments: {namespace: 'air', goal: ''}}")
              .path("result");
      String steps = prompt.at("/messages/1/content/text").asString();

      assertThat(greeting.at("/result/capabilities").propertyNames())
          .contains("prompts", "resources");
      assertThat(greeting.at("/result/capabilities/extensions").propertyNames())
          .containsExactly("io.modelcontextprotocol/ui");
      assertThat(peer.ask("resources/list", "{}").at("/result/resources/0/uri").asString())
          .isEqualTo(GUIDE);
      assertThat(peer.ask("resources/read", "{uri: %s}", GUIDE).at("/result/contents/0"))
          .isEqualTo(Agent.json("{uri: %s, mimeType: 'text/markdown', text: %s}", GUIDE, page));
      assertThat(peer.ask("prompts/list", "{}").at("/result/prompts/0").findValuesAsString("name"))
          .containsExactly("build_semantic_model", "database", "namespace", "goal");
      assertThat(prompt.at("/messages/0/content/resource/text").asString()).isEqualTo(page);
      assertThat(steps)
          .containsSubsequence(
              "draft_semantic_model", "Interview", "check_semantic_model", "publish_semantic_model")
          .endsWith("The namespace is: air");
      assertThat(
              peer.ask("tools/list", "{}")
                  .at("/result/tools")
                  .valueStream()
                  .map(tool -> tool.path("name").asString()))
          .containsAll(
              Pattern.compile("\\b(?!include_)[a-z]+_[a-z_]+")
                  .matcher(steps)
                  .results()
                  .map(MatchResult::group)
                  .toList());
      assertThat(peer.ask("prompts/get", "{name: 'other'}").at("/error/code").asInt())
          .isEqualTo(-32602);
      assertThat(
              peer.ask("prompts/get", "{name: 'build_semantic_model', arguments: {table: 'x'}}")
                  .at("/error/message")
                  .asString())
          .contains("database, namespace, goal");
      assertThat(
              errorCode(peer, "prompts/get", "{name: 'build_semantic_model', arguments: ['air']}"))
          .isEqualTo(-32602);
      assertThat(errorCode(peer, "resources/read", "{uri: 'weir://other'}"))
          .isEqualTo(era == Era.HANDSHAKE ? -32002 : -32602);
      for (String list : List.of("tools", "prompts", "resources", "resources/templates")) {
        assertThat(errorCode(peer, list + "/list", "{cursor: 'page-2'}")).isEqualTo(-32602);
        assertThat(peer.ask(list + "/list", "{cursor: null}").has("result")).isTrue();
      }
    }
  }

  @Test
  void neitherIsThereWithoutTheSemanticTools() throws Exception {
    try (TestWeir weir = new TestWeir(folder, Map.of("toolsets", "catalog"));
        Peer peer = new StdioPeer(DoorWiring.mcp(weir.weir(), Door.STDIO), Era.STATELESS)) {

      assertThat(peer.ask("tools/list", "{}").has("result")).isTrue();
      assertThat(peer.ask("prompts/list", "{}").has("error")).isTrue();
      assertThat(peer.ask("prompts/get", "{name: 'build_semantic_model'}").has("error")).isTrue();
      assertThat(peer.ask("resources/read", "{uri: %s}", GUIDE).has("error")).isTrue();
    }
  }

  private static int errorCode(Peer peer, String method, String params) throws Exception {
    return peer.ask(method, params).at("/error/code").asInt(0);
  }

  private static HttpDoor serve(TestWeir weir) {
    return new HttpDoor(
        weir.weir().settings(),
        DoorWiring.mcp(weir.weir(), Door.HTTP),
        _ -> Optional.of(Caller.OWNER),
        weir.weir().exports());
  }
}
