package dev.weir.engine.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/// The requests of one query. Each is bounded in time and size, and goes to the coordinator that
/// the operator named, whatever host Trino's links name.
record Exchange(HttpClient http, Trino.Account account, Caller caller, Duration timeout) {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

  /// Trino sends 16 MB a page unless one row is larger.
  private static final long MOST_BYTES = 128L << 20;

  /// The statuses after which the protocol has a client try again.
  private static final Set<Integer> PASSING = Set.of(429, 502, 503, 504);

  private static final Duration PAUSE = Duration.ofMillis(100);

  JsonNode submit(String statement) throws InterruptedException {
    return send(
        request("/v1/statement").POST(HttpRequest.BodyPublishers.ofString(statement)).build());
  }

  JsonNode follow(String link) throws InterruptedException {
    return send(request(link).GET().build());
  }

  /// Waits a moment for Trino to have heard, as the process may be about to end. It does so also on
  /// a thread that is interrupted.
  void cancel(String link) {
    int _ =
        http.sendAsync(
                request(link).DELETE().timeout(timeout).build(),
                HttpResponse.BodyHandlers.discarding())
            .handle((_, _) -> 0)
            .completeOnTimeout(0, 500, TimeUnit.MILLISECONDS)
            .join();
  }

  private HttpRequest.Builder request(String link) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                account.coordinator().resolve("/").resolve("." + URI.create(link).getRawPath()))
            .header("X-Trino-User", account.user())
            .header("X-Trino-Source", "weir:" + URLEncoder.encode(caller.name(), UTF_8))
            .header("X-Trino-Client-Info", URLEncoder.encode(caller.id(), UTF_8))
            .header("X-Trino-Time-Zone", "UTC")
            .header("X-Trino-Language", "en-US")
            // Without it, Trino rounds times to milliseconds.
            .header("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME");
    account
        .password()
        .ifPresent(
            password ->
                request.header(
                    "Authorization",
                    "Basic "
                        + Base64.getEncoder()
                            .encodeToString((account.user() + ":" + password).getBytes(UTF_8))));
    return request;
  }

  private JsonNode send(HttpRequest request) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    HttpResponse<byte[]> response = sendOnce(request, deadline);
    while (PASSING.contains(response.statusCode())
        && deadline - System.nanoTime() > 2 * PAUSE.toNanos()) {
      Thread.sleep(PAUSE);
      response = sendOnce(request, deadline);
    }
    if (response.statusCode() != 200) {
      LOG.warn("Trino at {} answered with status {}", account.coordinator(), response.statusCode());
      throw response.statusCode() == 401 || response.statusCode() == 403
          ? Failures.denied()
          : Failures.unavailable();
    }
    try {
      JsonNode page = Json.MAPPER.readTree(response.body());
      if (page.has("id") && page.has("stats")) {
        return page;
      }
    } catch (JacksonException _) {
      // Reported below, like any other text that is no page.
    }
    LOG.warn("What answers at {} is not Trino", account.coordinator());
    throw Failures.unavailable();
  }

  private HttpResponse<byte[]> sendOnce(HttpRequest request, long deadline)
      throws InterruptedException {
    Future<HttpResponse<byte[]>> answer =
        http.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), MOST_BYTES));
    try {
      return answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException | ExecutionException e) {
      LOG.warn(
          "Trino at {} did not answer: {}",
          account.coordinator(),
          Objects.requireNonNullElse(e.getCause(), e).toString());
      throw Failures.unavailable();
    } finally {
      answer.cancel(true);
    }
  }
}
