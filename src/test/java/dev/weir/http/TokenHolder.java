package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.Agent;
import java.util.List;
import tools.jackson.databind.JsonNode;

/// Someone who calls a site's tools with a bearer token.
record TokenHolder(Site site, String token) {
  Site.Visitor visitor() {
    return site.guest().with("Authorization", "Bearer " + token);
  }

  /// The cheapest request that needs a caller.
  Site.Response ping() {
    return visitor().mcp("ping", "{}");
  }

  /// The answer of a user's tool. Anything else fails the test.
  @CanIgnoreReturnValue
  JsonNode ask(String tool, String arguments, Object... values) {
    return answer(call("/mcp", tool, arguments, values));
  }

  @CanIgnoreReturnValue
  JsonNode askAsAdmin(String tool, String arguments, Object... values) {
    return answer(call(HttpDoor.ADMIN_PATH, tool, arguments, values));
  }

  /// The text of a tool's refusal. Anything else fails the test.
  String refusal(String tool, String arguments, Object... values) {
    return refusal(call("/mcp", tool, arguments, values));
  }

  String refusalAsAdmin(String tool, String arguments, Object... values) {
    return refusal(call(HttpDoor.ADMIN_PATH, tool, arguments, values));
  }

  String name() {
    return ask("list_databases", "{}").at("/user/name").asString();
  }

  /// Each as "team:role".
  List<String> roles() {
    return ask("list_databases", "{}")
        .path("teams")
        .valueStream()
        .map(team -> team.path("name").asString() + ":" + team.path("role").asString())
        .toList();
  }

  private JsonNode call(String path, String tool, String arguments, Object... values) {
    return visitor()
        .send(
            "POST",
            path,
            "{jsonrpc: '2.0', id: 1, method: 'tools/call', params: {name: %s, arguments: %s}}",
            tool,
            Agent.json(arguments, values))
        .ok();
  }

  private static JsonNode answer(JsonNode reply) {
    assertThat(
            reply.at("/result/structuredContent").isObject()
                && !reply.at("/result/isError").asBoolean(false))
        .as(reply.toString())
        .isTrue();
    return reply.at("/result/structuredContent");
  }

  private static String refusal(JsonNode reply) {
    assertThat(reply.at("/result/isError").asBoolean(false)).as(reply.toString()).isTrue();
    return reply.at("/result/content/0/text").asString();
  }
}
