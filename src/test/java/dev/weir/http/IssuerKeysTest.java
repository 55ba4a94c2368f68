package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.jwk.JWK;
import dev.weir.access.AccessLevel;
import dev.weir.testing.Agent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IssuerKeysTest extends IssuerFixture {
  @Test
  void aNewKeyWorksAtOnceAndAWithdrawnOneStopsWithinFiveMinutes() {
    serve(Map.of());
    JWK second = LocalIssuer.newKey("second");
    assertThat(holder("{}").ping().status()).isEqualTo(200);

    issuer.publish(issuer.firstKey(), second);
    assertThat(signedWith(second).ping().status()).isEqualTo(200);
    assertThat(holder("{}").ping().status()).isEqualTo(200);
    assertThat(issuer.discoveries()).isEqualTo(2);

    issuer.publish(second);
    site.pass(Duration.ofMinutes(5));
    assertThat(holder("{}").ping().status()).isEqualTo(401);
    assertThat(signedWith(second).ping().status()).isEqualTo(200);
  }

  @Test
  void tokensOfUnknownKeysShareOneFetchASecond() {
    serve(Map.of());
    long start = System.nanoTime();

    List<CompletableFuture<Site.Response>> replies =
        IntStream.range(0, 20)
            .mapToObj(index -> signedWith(LocalIssuer.newKey("unknown-" + index)))
            .toList()
            .stream()
            .map(holder -> CompletableFuture.supplyAsync(holder::ping, Thread::startVirtualThread))
            .toList();

    assertThat(replies).map(reply -> reply.join().status()).containsOnly(401);
    // A slower machine only raises the bound.
    assertThat((long) issuer.discoveries())
        .isBetween(1L, 1 + Duration.ofNanos(System.nanoTime() - start).toSeconds());
  }

  @Test
  void knownKeysOutlastAnOutageByAnHourAndNothingIsCalledInvalid() {
    serve(Map.of());
    assertThat(holder("{}").ping().status()).isEqualTo(200);
    issuer.close();

    site.pass(Duration.ofMinutes(59));
    assertThat(holder("{}").ping().status()).isEqualTo(200);
    isUndecided(signedWith(LocalIssuer.newKey("second")), "cannot be reached");

    site.pass(Duration.ofMinutes(1));
    isUndecided(holder("{}"), "cannot be reached");
    assertThat(site.holding(site.key("mia", AccessLevel.MEMBER)).mcp("ping", "{}").status())
        .isEqualTo(200);
  }

  @Test
  void everyDoorSaysThatTheIssuerIsDown() {
    serve(Map.of());
    issuer.close();

    for (String path : List.of("/admin/mcp", "/metrics", "/iceberg/v1/config")) {
      Site.Response response = holder("{}").visitor().get(path);
      assertThat(response.status()).as(path).isEqualTo(503);
      assertThat(response.raw().body()).contains("cannot be reached");
    }
  }

  @Test
  void aFailingIssuerIsLeftAloneForFiveSecondsAndThenAskedAgain() {
    serve(Map.of());
    issuer.answerDiscoveryWith(Optional.of("<html>Back soon</html>"));
    isUndecided(holder("{}"), "did not answer in JSON");

    issuer.answerDiscoveryWith(Optional.empty());
    isUndecided(holder("{}"), "did not answer in JSON");
    assertThat(issuer.discoveries()).isOne();

    site.pass(Duration.ofSeconds(5));
    assertThat(holder("{}").ping().status()).isEqualTo(200);
  }

  @Test
  void discoveryMustNameThisIssuerAndASafePlaceForItsKeys() {
    Map.of(
            Agent.json(
                    "{issuer: 'https://other.example.com', jwks_uri: %s}", issuer.url() + "keys"),
                "does not call itself",
            Agent.json(
                    "{issuer: %s, jwks_uri: %s}",
                    issuer.url(), folder.resolve("keys").toUri().toString()),
                "no https address",
            Agent.json("{issuer: %s, jwks_uri: %s}", issuer.url(), issuer.url() + "nothing"),
                "status 404",
            Agent.json(
                    "{issuer: %s, jwks_uri: %s}",
                    issuer.url(), issuer.url() + ".well-known/openid-configuration"),
                "cannot be read",
            Agent.json("{padding: %s}", "x".repeat(1 << 20)), "cannot be reached")
        .forEach(
            (discovery, fault) -> {
              serve(Map.of());
              issuer.answerDiscoveryWith(Optional.of(discovery.toString()));
              isUndecided(holder("{}"), fault);
            });
  }

  private TokenHolder signedWith(JWK key) {
    return holding(LocalIssuer.sign(key, issuer.claims(site.now(), "{}")));
  }

  private static void isUndecided(TokenHolder holder, String fault) {
    Site.Response response = holder.ping();
    assertThat(response.error()).isEqualTo("503 issuer_unavailable");
    assertThat(response.raw().body()).contains(fault);
    assertThat(response.header("WWW-Authenticate")).isEqualTo("none");
    assertThat(response.header("Retry-After")).isEqualTo("5");
  }
}
