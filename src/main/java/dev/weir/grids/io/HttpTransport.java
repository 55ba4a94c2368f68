package dev.weir.grids.io;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/// Asks web servers. It follows no redirect, since each must pass the gate.
final class HttpTransport implements Transport {
  // Several connections carry large ranges faster than one multiplexed one does.
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Override
  public Reply send(Request request) throws IOException, InterruptedException {
    HttpRequest.Builder builder = HttpRequest.newBuilder(request.location().uri());
    request.rangeHeader().ifPresent(range -> builder.header("Range", range));
    request.unlessTag().ifPresent(tag -> builder.header("If-None-Match", tag));
    request
        .json()
        .ifPresent(
            json ->
                builder
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(json)));
    HttpResponse<InputStream> response =
        client.send(builder.build(), HttpResponse.BodyHandlers.ofInputStream());
    try (InputStream body = response.body()) {
      int status = response.statusCode();
      return status == OK || status == PARTIAL
          ? Reply.read(request.extent(), response.headers()::firstValue, body)
          : Reply.empty(status, response.headers().firstValue("Location"));
    }
  }
}
