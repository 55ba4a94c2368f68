package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SilentIssuerIT extends IssuerFixture {
  @Test
  @Timeout(120)
  void anIssuerThatNeverAnswersHoldsNoCallerForLong() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"))) {
      serve(Map.of());
      issuer.answerDiscoveryWith(
          Optional.of(
              Agent.json(
                      "{issuer: %s, jwks_uri: %s}",
                      issuer.url(), "http://127.0.0.1:" + silent.getLocalPort())
                  .toString()));
      TokenHolder holder = holder("{}");

      List<CompletableFuture<Site.Response>> replies =
          Stream.generate(
                  () -> CompletableFuture.supplyAsync(holder::ping, Thread::startVirtualThread))
              .limit(10)
              .toList();

      assertThat(replies)
          .map(CompletableFuture::join)
          .allSatisfy(
              reply -> {
                assertThat(reply.error()).isEqualTo("503 issuer_unavailable");
                assertThat(reply.raw().body()).contains("did not answer in time");
              });
      assertThat(issuer.discoveries()).isOne();
    }
  }
}
