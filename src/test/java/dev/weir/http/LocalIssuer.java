package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// An issuer that signs whatever a test asks, and fails when told to. It is for the tokens and the
/// faults that a real one cannot be made to produce.
final class LocalIssuer implements AutoCloseable {
  private final HttpServer server;
  private final AtomicInteger discoveries = new AtomicInteger();
  private final JWK firstKey = newKey("first");
  private volatile List<JWK> published = List.of(firstKey);
  private volatile Optional<String> wrongDiscovery = Optional.empty();

  LocalIssuer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/.well-known/openid-configuration",
        exchange -> {
          discoveries.incrementAndGet();
          send(
              exchange,
              wrongDiscovery.orElse(
                  Agent.json("{issuer: %s, jwks_uri: %s}", url(), url() + "keys").toString()));
        });
    server.createContext("/keys", exchange -> send(exchange, new JWKSet(published).toString()));
    server.start();
  }

  /// It ends in a slash, as some issuers' do.
  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  JWK firstKey() {
    return firstKey;
  }

  int discoveries() {
    return discoveries.get();
  }

  void publish(JWK... keys) {
    published = List.of(keys);
  }

  void answer(String path, JsonNode document) {
    server.createContext(path, exchange -> send(exchange, document.toString()));
  }

  void answerDiscoveryWith(Optional<String> text) {
    wrongDiscovery = text;
  }

  /// The claims of a good token, with these changes. A null takes a claim away.
  ObjectNode claims(Instant now, String changes, Object... values) {
    ObjectNode claims =
        (ObjectNode)
            Agent.json(
                "{iss: %s, sub: 'someone', aud: 'weir', azp: 'iceberg-mcp', iat: %s, exp: %s}",
                url(), now.getEpochSecond(), now.getEpochSecond() + 300);
    Agent.json(changes, values).forEachEntry(claims::set);
    return claims.removeNulls();
  }

  String token(Instant now, String changes, Object... values) {
    return sign(firstKey, claims(now, changes, values));
  }

  static String sign(JWK key, JsonNode claims) {
    return sign(key, new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()), claims);
  }

  static String sign(JWK key, JWSHeader.Builder header, JsonNode claims) {
    JWSObject token = new JWSObject(header.build(), new Payload(claims.toString()));
    try {
      JWSSigner signer =
          new DefaultJWSSignerFactory().createJWSSigner(key, token.getHeader().getAlgorithm());
      token.sign(signer);
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
    return token.serialize();
  }

  static JWK newKey(String id) {
    try {
      return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
  }

  private static void send(HttpExchange exchange, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
