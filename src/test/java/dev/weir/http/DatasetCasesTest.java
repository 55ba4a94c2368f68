package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.http.Site.Response;
import dev.weir.http.Site.Visitor;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Replays what Squirrels was recorded to answer. The folder's README gives the rules of matching.
class DatasetCasesTest {
  private static final Path CASES = Path.of("src/test/resources/cases/datasets");
  private static final Pattern KEY = Pattern.compile("\\$\\{key:(\\w+)}");
  private static final Map<String, String> KEYS = new HashMap<>();

  @AutoClose private static Site site;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    Path project = CASES.resolve("harbor_bikes");
    try (Stream<Path> files = Files.walk(project)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(project.relativize(file)));
      }
    }
    JsonNode fixture = Json.MAPPER.readTree(CASES.resolve("fixture.json"));
    Files.write(
        folder.resolve(".env"),
        fixture
            .path("env")
            .propertyStream()
            .map(each -> each.getKey() + "=" + each.getValue())
            .toList());
    site = new Site(folder, Map.of());
    site.build();
    for (JsonNode user : fixture.path("users")) {
      String name = user.path("username").asString();
      KEYS.put(
          name,
          site.key(
              name,
              AccessLevel.valueOf(user.path("access_level").asString().toUpperCase(Locale.ROOT))));
    }
  }

  @TestFactory
  Stream<DynamicTest> answersAsSquirrelsDid() throws IOException {
    return Files.readAllLines(CASES.resolve("cases.jsonl")).stream()
        .map(Json.MAPPER::readTree)
        .map(
            recorded ->
                DynamicTest.dynamicTest(
                    recorded.path("name").asString(), () -> check(recorded, replay(recorded))));
  }

  private static Response replay(JsonNode recorded) {
    Map<String, String> headers = new HashMap<>();
    recorded
        .path("headers")
        .forEachEntry(
            (name, value) ->
                headers.put(
                    name,
                    KEY.matcher(value.asString()).replaceAll(user -> KEYS.get(user.group(1)))));
    Visitor visitor = new Visitor(site, headers);
    ObjectNode request = (ObjectNode) recorded.path("request").deepCopy();
    String path = request.path("path").asString("/mcp");
    return isMcp(recorded)
        ? visitor.sendRaw(
            "POST", path, request.put("jsonrpc", "2.0").put("id", 1).without("path").toString())
        : visitor.sendRaw(request.path("method").asString(), path, request.path("body").toString());
  }

  private static void check(JsonNode recorded, Response response) {
    JsonNode expected = recorded.path("expect");
    String shown = recorded.path("name") + " gave " + response.raw().body();
    assertThat(response.status()).as(shown).isEqualTo(expected.path("status").asInt());
    expected
        .path("mentions")
        .forEach(
            word ->
                assertThat(response.raw().body()).as(shown).containsIgnoringCase(word.asString()));
    if (response.status() != 200) {
      return;
    }
    JsonNode body = response.json();
    JsonNode result = body.path("result");
    if (isMcp(recorded)) {
      assertThat(result.path("isError").asBoolean(false))
          .as(shown)
          .isEqualTo(expected.path("isError").asBoolean(false));
      assertThat(body.has("error")).as(shown).isEqualTo(expected.path("rpcError").asBoolean(false));
    }
    Match match = expected.has("match") ? Match.SUBSET : Match.EQUAL;
    match.require(expected.path("body"), body, shown);
    match.require(expected.path("result"), result, shown);
    match.require(expected.path("structuredContent"), result.path("structuredContent"), shown);
    JsonNode text = expected.path(expected.has("text") ? "text" : "structuredContent");
    if (!text.isMissingNode()) {
      String block =
          result.at(result.has("content") ? "/content/0/text" : "/contents/0/text").asString();
      Match.EQUAL.require(text, Json.MAPPER.readTree(block), shown);
    }
  }

  private static boolean isMcp(JsonNode recorded) {
    return recorded.path("transport").asString().equals("mcp");
  }

  private enum Match {
    EQUAL,
    SUBSET;

    /// At the top, an answer may have further keys.
    void require(JsonNode expected, JsonNode actual, String shown) {
      expected.forEachEntry(
          (key, value) ->
              assertThat(holds(value, actual.path(key)))
                  .withFailMessage("%s%nbut '%s' should be %s", shown, key, value)
                  .isTrue());
    }

    private boolean holds(JsonNode expected, JsonNode actual) {
      if (expected.isObject()) {
        return actual.isObject()
            && (this == SUBSET || expected.size() == actual.size())
            && expected
                .propertyStream()
                .allMatch(each -> holds(each.getValue(), actual.path(each.getKey())));
      }
      if (expected.isArray()) {
        return actual.isArray()
            && (this == SUBSET
                ? expected
                    .valueStream()
                    .allMatch(item -> actual.valueStream().anyMatch(other -> holds(item, other)))
                : expected.size() == actual.size()
                    && IntStream.range(0, expected.size())
                        .allMatch(index -> holds(expected.path(index), actual.path(index))));
      }
      if (expected.isNumber()) {
        return actual.isNumber() && expected.decimalValue().compareTo(actual.decimalValue()) == 0;
      }
      return expected.asString("").equals("<any>")
          ? !actual.isMissingNode()
          : expected.equals(actual);
    }
  }
}
