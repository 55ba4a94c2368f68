package dev.weir.access.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.access.AccountCode;
import dev.weir.access.Credential;
import dev.weir.access.Secrets;
import dev.weir.config.Settings;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Signs a person in at the issuer, as a public client: OAuth's authorization code, with PKCE (RFC
/// 7636).
///
/// The browser keeps the [Attempt] while it is away, so strangers cannot make the server remember
/// anything. The tokens never reach the browser.
public final class CodeFlow {
  private static final int SECRET_BYTES = 32;

  /// A sign-in that has begun.
  ///
  /// @param url where the browser goes
  /// @param state what it must come back with
  public record Attempt(String url, String state, String verifier) {}

  private final IssuerTokens tokens;
  private final String issuer;
  private final String client;
  private final List<String> scopes;
  private final InstantSource clock;

  public CodeFlow(IssuerTokens tokens, Settings settings, InstantSource clock) {
    this.tokens = tokens;
    this.clock = clock;
    issuer = OidcSettings.requireIssuer(settings);
    client = settings.get(OidcSettings.CONSOLE_CLIENT);
    scopes = settings.get(OidcSettings.SCOPES);
  }

  public Attempt begin(String redirect) throws InterruptedException {
    String state = Secrets.random(SECRET_BYTES);
    String verifier = Secrets.random(SECRET_BYTES);
    String challenge =
        Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(Hashing.sha256().hashString(verifier, UTF_8).asBytes());
    URI page = Discovery.fetch(issuer).address("authorization_endpoint", "signing in");
    String query =
        form(
            Map.of(
                "response_type",
                "code",
                "scope",
                String.join(" ", scopes),
                "redirect_uri",
                redirect,
                "state",
                state,
                "code_challenge",
                challenge,
                "code_challenge_method",
                "S256"));
    return new Attempt(page + (page.getRawQuery() == null ? "?" : "&") + query, state, verifier);
  }

  public Credential finish(String code, String verifier, String redirect)
      throws InterruptedException {
    Grant grant = new Grant(Discovery.fetch(issuer).address("token_endpoint", "its tokens"));
    if (!grant.obtain(
        Map.of(
            "grant_type",
            "authorization_code",
            "code",
            code,
            "code_verifier",
            verifier,
            "redirect_uri",
            redirect))) {
      throw Refusal.of(
              AccountCode.INVALID_AUTHORIZATION_TOKEN,
              "The sign-in service did not accept this attempt.")
          .next("Sign in again.");
    }
    return grant;
  }

  private String form(Map<String, String> fields) {
    return Stream.concat(Stream.of(Map.entry("client_id", client)), fields.entrySet().stream())
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(Collectors.joining("&"));
  }

  /// One person's tokens. They are renewed halfway through their life, so a change at the issuer
  /// arrives as soon as it does for an agent.
  private final class Grant implements Credential {
    private final URI endpoint;
    private String access = "";
    private String refresh = "";
    private Instant renewal = Instant.MAX;

    Grant(URI endpoint) {
      this.endpoint = endpoint;
    }

    /// One at a time, as an issuer may honour a refresh token only once.
    @Override
    public synchronized Optional<Caller> holder() throws InterruptedException {
      if (!refresh.isEmpty()
          && clock.instant().isAfter(renewal)
          && !obtain(Map.of("grant_type", "refresh_token", "refresh_token", refresh))) {
        access = "";
        refresh = "";
      }
      return tokens.holder(access);
    }

    /// False if the issuer refuses, which RFC 6749 (5.2) has it do with 400 or 401.
    synchronized boolean obtain(Map<String, String> fields) throws InterruptedException {
      HttpResponse<String> response =
          IssuerClient.send(
              HttpRequest.newBuilder(endpoint)
                  .header("Content-Type", "application/x-www-form-urlencoded")
                  .POST(HttpRequest.BodyPublishers.ofString(form(fields))));
      if (response.statusCode() == 400 || response.statusCode() == 401) {
        return false;
      }
      JsonNode answer = IssuerClient.json(response);
      access = answer.path("access_token").asString("");
      refresh = answer.path("refresh_token").asString(refresh);
      renewal = clock.instant().plusSeconds(answer.path("expires_in").asInt(60) / 2);
      return true;
    }
  }
}
