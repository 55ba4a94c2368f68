package dev.weir.lakehouse.attached;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.rest.RESTUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/// Gets bearer tokens for catalogs, and keeps each for most of its life.
final class Tokens {
  private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);
  private static final String ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";
  private static final Pattern BEARER = Pattern.compile("[\\x21-\\x7E]+");
  private static final int MOST_TOKENS = 10_000;

  /// So that a change of a user's roles at the issuer shows within this time.
  private static final Duration LONGEST_KEPT = Duration.ofMinutes(5);

  /// An exchanged token is kept under the very token that it was given for.
  private record Key(Attachment attachment, Optional<Caller.Token> subject) {}

  private record Issued(String token, Duration kept) {}

  private final Http http;
  private final Cache<Key, Issued> issued =
      Caffeine.newBuilder()
          .maximumSize(MOST_TOKENS)
          .expireAfter(Expiry.writing((Key _, Issued token) -> token.kept))
          .build();

  Tokens(Http http) {
    this.http = http;
  }

  Optional<String> get(Attachment attachment, Caller caller) {
    Key key = key(attachment, caller);
    return switch (attachment.credential()) {
      case Credential.None _ -> Optional.empty();
      case Credential.Fixed(Secret token) -> Optional.of(usable(token.read(), caller));
      case Credential.Client client ->
          Optional.of(token(key, caller, client, Map.of("grant_type", "client_credentials")));
      case Credential.Exchange(Credential.Client client, Optional<String> audience) -> {
        Map<String, String> grant = new TreeMap<>();
        grant.put("grant_type", "urn:ietf:params:oauth:grant-type:token-exchange");
        grant.put("subject_token", key.subject.orElseThrow(Tokens::notSignedIn).text());
        grant.put("subject_token_type", ACCESS_TOKEN);
        grant.put("requested_token_type", ACCESS_TOKEN);
        audience.ifPresent(name -> grant.put("audience", name));
        yield Optional.of(token(key, caller, client, grant));
      }
    };
  }

  void forget(Attachment attachment, Caller caller) {
    issued.invalidate(key(attachment, caller));
  }

  private static Key key(Attachment attachment, Caller caller) {
    return new Key(
        attachment, Caller.Token.of(caller).filter(_ -> attachment.appliesUsersGrants()));
  }

  private String token(
      Key key, Caller caller, Credential.Client client, Map<String, String> grant) {
    Issued known = issued.getIfPresent(key);
    if (known != null) {
      return known.token;
    }
    Http.Reply reply = http.send(request(key.attachment, client, grant));
    if (reply.status() / 100 == 4 && reply.status() != 429) {
      LOG.warn("{} refused to issue a token, with status {}", reply.from(), reply.status());
      throw noToken();
    }
    JsonNode answer = reply.json();
    String token = usable(answer.path("access_token").asString(""), caller);
    long seconds =
        Math.clamp(
            answer.path("expires_in").asLong(LONGEST_KEPT.toSeconds()) / 4 * 3,
            0,
            LONGEST_KEPT.toSeconds());
    issued.put(key, new Issued(token, Duration.ofSeconds(seconds)));
    return token;
  }

  private static HttpRequest.Builder request(
      Attachment attachment, Credential.Client client, Map<String, String> grant) {
    Map<String, String> form = new TreeMap<>(grant);
    form.put("client_id", client.id());
    form.put("client_secret", client.secret().read());
    client.scope().ifPresent(scope -> form.put("scope", scope));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(client.tokenUrl())
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(RESTUtil.encodeFormData(form)));
    if (client.isOf(attachment.uri())) {
      attachment.headers().forEach(request::header);
    }
    return request;
  }

  /// An issuer may answer an exchange with the token that it was given.
  private static String usable(String token, Caller caller) {
    if (!BEARER.matcher(token).matches()
        || Caller.Token.of(caller).filter(own -> own.text().equals(token)).isPresent()) {
      LOG.warn("The token for an attached catalog is malformed, or is the caller's own");
      throw noToken();
    }
    return token;
  }

  private static Refusal noToken() {
    return Refusal.of(
            CatalogCode.CATALOG_DENIED, "Weir could not get a token for the attached catalog.")
        .next(
            "If your sign-in has expired, sign in and ask again. Else an operator can check the"
                + " credential.");
  }

  private static Refusal notSignedIn() {
    return Refusal.of(
            CommonCode.FORBIDDEN,
            "This database's catalog applies each user's own grants, so it needs a sign-in through"
                + " the OIDC issuer.")
        .next("Connect over HTTP and sign in. A key, stdio and the command line cannot reach it.");
  }
}
