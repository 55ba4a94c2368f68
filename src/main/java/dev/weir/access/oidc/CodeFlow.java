package dev.weir.access.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.access.AccountCode;
import dev.weir.access.Secrets;
import dev.weir.config.Settings;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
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

  public IssuedTokens finish(String code, String verifier, String redirect)
      throws InterruptedException {
    return obtain(
            Map.of(
                "grant_type",
                "authorization_code",
                "code",
                code,
                "code_verifier",
                verifier,
                "redirect_uri",
                redirect))
        .orElseThrow(
            () ->
                Refusal.of(
                        AccountCode.INVALID_AUTHORIZATION_TOKEN,
                        "The sign-in service did not accept this attempt.")
                    .next("Sign in again."));
  }

  /// Empty once the person's session at the issuer has ended.
  public Optional<IssuedTokens> renew(IssuedTokens old) throws InterruptedException {
    return obtain(Map.of("grant_type", "refresh_token", "refresh_token", old.refresh()));
  }

  /// The access token is judged as an agent's is.
  public Optional<Caller> holder(IssuedTokens issued) {
    return tokens.holder(issued.access());
  }

  /// Empty if the issuer refuses, which RFC 6749 (5.2) has it do with 400 or 401.
  private Optional<IssuedTokens> obtain(Map<String, String> fields) throws InterruptedException {
    HttpResponse<String> response =
        IssuerClient.send(
            HttpRequest.newBuilder(Discovery.fetch(issuer).address("token_endpoint", "its tokens"))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form(fields))));
    if (response.statusCode() == 400 || response.statusCode() == 401) {
      return Optional.empty();
    }
    JsonNode answer = IssuerClient.json(response);
    return Optional.of(
        new IssuedTokens(
            answer.path("access_token").asString(""),
            answer.path("refresh_token").asString(fields.getOrDefault("refresh_token", "")),
            clock.instant().plusSeconds(answer.path("expires_in").asInt(60) / 2)));
  }

  private String form(Map<String, String> fields) {
    return Stream.concat(Stream.of(Map.entry("client_id", client)), fields.entrySet().stream())
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(Collectors.joining("&"));
  }
}
