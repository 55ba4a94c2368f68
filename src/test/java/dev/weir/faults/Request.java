package dev.weir.faults;

import dev.weir.catalog.IcebergApi;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// How a change is asked for.
sealed interface Request {
  record Command(List<Object> words) implements Request {
    Command(Object... words) {
      this(List.of(words));
    }
  }

  record ToolCall(String tool, JsonNode arguments) implements Request {}

  /// The owner's export of a query's rows, which ends in the workspace's `exports/`.
  record Export(String query) implements Request {
    List<ToolCall> calls() {
      return List.of(
          new ToolCall(
              "run_sql", Agent.json("{sql: %s}", "CREATE OR REPLACE TEMP TABLE sheet AS " + query)),
          new ToolCall("export_table", Agent.json("{name: 'sheet'}")));
    }
  }

  /// To the Iceberg REST catalog.
  record CatalogCall(String method, String path, String body) implements Request {
    /// Returns the refusal, if there is one.
    Optional<String> send(URI server, String key) throws IOException, InterruptedException {
      try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
        HttpResponse<String> response =
            http.send(
                HttpRequest.newBuilder(server.resolve(IcebergApi.PATH + path))
                    .header("Authorization", "Bearer " + key)
                    .method(method, HttpRequest.BodyPublishers.ofString(body))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
        return Optional.of(response.body()).filter(_ -> response.statusCode() >= 300);
      }
    }
  }
}
