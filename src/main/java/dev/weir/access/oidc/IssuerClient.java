package dev.weir.access.oidc;

import dev.weir.access.AccountCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/// Requests to the issuer, each bounded in time and size. No redirect is followed.
final class IssuerClient {
  private static final Logger LOG = LoggerFactory.getLogger(IssuerClient.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MOST_BYTES = 1 << 20;

  private IssuerClient() {}

  /// Made on first use, as it loads TLS and starts a thread.
  private static final class Shared {
    static final HttpClient HTTP =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
  }

  /// Returns an answer of any status.
  static HttpResponse<String> send(HttpRequest.Builder builder) throws InterruptedException {
    HttpRequest request = builder.header("Accept", "application/json").build();
    CompletableFuture<HttpResponse<String>> answer =
        Shared.HTTP.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(HttpResponse.BodyHandlers.ofString(), MOST_BYTES));
    try {
      return answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException _) {
      throw unavailable(request.uri(), "did not answer in time");
    } catch (ExecutionException e) {
      LOG.warn("A request to {} failed: {}", request.uri(), String.valueOf(e.getCause()));
      throw refusal("cannot be reached");
    } finally {
      answer.cancel(true);
    }
  }

  /// The body of a success, which is missing if there was none.
  static JsonNode json(HttpResponse<String> response) {
    if (response.statusCode() / 100 != 2) {
      throw unavailable(response.uri(), "answered with status " + response.statusCode());
    }
    try {
      return Json.MAPPER.readTree(response.body());
    } catch (JacksonException _) {
      throw unavailable(response.uri(), "did not answer in JSON");
    }
  }

  /// The operator's log has the URL too.
  static Refusal unavailable(URI where, String fault) {
    LOG.warn("The issuer {}, at {}", fault, where);
    return refusal(fault);
  }

  private static Refusal refusal(String fault) {
    return Refusal.of(AccountCode.ISSUER_UNAVAILABLE, "The sign-in service %s.", fault)
        .next("Try again shortly, or tell Weir's operator.");
  }
}
