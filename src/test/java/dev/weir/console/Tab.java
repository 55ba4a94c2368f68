package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/// Sends what the console's pages would, and keeps the cookie. Bodies are written as for
/// [Agent#json].
final class Tab {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI base;
  private final Map<String, String> headers =
      new HashMap<>(Map.of("Content-Type", "application/json"));

  Tab(URI base) {
    this.base = base;
  }

  /// Another with the same cookie, which also sends this header.
  Tab with(String header, String value) {
    Tab other = at(base);
    other.headers.put(header, value);
    return other;
  }

  /// Another with the same cookie, at another server.
  Tab at(URI server) {
    Tab other = new Tab(server);
    other.headers.putAll(headers);
    return other;
  }

  /// The answer. A refusal fails the test.
  @CanIgnoreReturnValue
  JsonNode ask(String route, String body, Object... values) {
    HttpResponse<String> response = post(route, body, values);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.MAPPER.readTree(response.body());
  }

  int status(String route, String body, Object... values) {
    return post(route, body, values).statusCode();
  }

  boolean isSignedIn() {
    return !ask("session/state", "{}").path("user").isNull();
  }

  HttpResponse<String> post(String route, String body, Object... values) {
    return send("POST", "/console/api/" + route, Agent.json(body, values).toString());
  }

  HttpResponse<String> send(String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::setHeader);
    HttpResponse<String> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    response
        .headers()
        .firstValue("Set-Cookie")
        .ifPresent(cookie -> headers.put("Cookie", cookie.replaceFirst(";.*", "")));
    return response;
  }
}
