package dev.weir.lakehouse.attached;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.weir.lakehouse.storage.Transfers;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/// Requests to catalogs and their issuers, each bounded in time and size. No redirect is followed,
/// so a token goes only where the operator said.
final class Http {
  private static final Logger LOG = LoggerFactory.getLogger(Http.class);
  private static final Escaper ESCAPER = new PercentEscaper("-._~", false);

  private static final Pattern NESSIE_REFUSAL =
      Pattern.compile("\"type\"\\s*:\\s*\"AccessCheckException\"");

  /// A table's metadata lists all its snapshots.
  private static final long MOST_BYTES = 64 << 20;

  /// Nothing of `body` may reach a caller or the log, unless this is a success.
  record Reply(URI from, int status, String body) {
    boolean isSuccess() {
      return status / 100 == 2;
    }

    /// Nessie reports some of its refusals as failures of its own.
    boolean isHiddenOrAbsent() {
      return status == 403
          || status == 404
          || (status == 500 && NESSIE_REFUSAL.matcher(body).find());
    }

    /// Reads the body of a success. A parser's message may quote it, so that is dropped.
    <T> T read(Function<String, T> parser) {
      requireSuccess();
      try {
        return parser.apply(body);
      } catch (RuntimeException e) {
        LOG.warn("The answer of {} could not be read: {}", from, e.getClass().getName());
        throw Refusal.of(
                CommonCode.UNSUPPORTED,
                "The attached catalog gave an answer that Weir cannot read.")
            .next("Its address may be wrong, or it may need a newer Weir.");
      }
    }

    JsonNode json() {
      return read(Json.MAPPER::readTree);
    }

    void requireSuccess() {
      if (!isSuccess()) {
        LOG.warn("{} answered with status {}", from, status);
        throw status >= 500 || status == 429
            ? unavailable()
            : Refusal.of(
                    CatalogCode.CATALOG_DENIED,
                    "The attached catalog refused the request, with status %d.",
                    status)
                .next(
                    "An operator can check the address, the credential and the grants in that"
                        + " catalog.");
      }
    }
  }

  private final Duration timeout;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Http(Duration timeout) {
    this.timeout = timeout;
  }

  Reply send(HttpRequest.Builder builder) {
    HttpRequest request = builder.header("Accept", "application/json").build();
    return Transfers.one(
        () -> {
          Future<HttpResponse<String>> answer =
              client.sendAsync(
                  request,
                  HttpResponse.BodyHandlers.limiting(
                      HttpResponse.BodyHandlers.ofString(), MOST_BYTES));
          try {
            HttpResponse<String> response = answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Reply(request.uri(), response.statusCode(), response.body());
          } catch (TimeoutException | ExecutionException e) {
            LOG.warn(
                "{} did not answer: {}",
                request.uri(),
                Objects.requireNonNullElse(e.getCause(), e).getClass().getName());
            throw unavailable();
          } finally {
            answer.cancel(true);
          }
        });
  }

  static String escape(String text) {
    return ESCAPER.escape(text);
  }

  private static Refusal unavailable() {
    return Refusal.of(
            CatalogCode.CATALOG_UNAVAILABLE,
            "The attached catalog, or the service that issues its tokens, is not answering.")
        .next("Try again later.");
  }
}
