package dev.weir.http;

import dev.weir.access.AccountCode;
import dev.weir.access.ShareSecrets;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// Finds who is calling, from the request's `x-api-key` or bearer token.
public final class SignIn {
  /// One kind of credential, such as Weir's keys.
  @FunctionalInterface
  public interface Tokens {
    /// Empty unless the token is valid now. It may refuse instead, to say what is wrong with the
    /// token, or that it cannot be judged now.
    Optional<Caller> holder(String token);

    /// Where clients get such tokens, if not from Weir's operator.
    default Optional<Issuer> issuer() {
      return Optional.empty();
    }
  }

  /// An OAuth authorization server, and what clients should ask of it.
  public record Issuer(String url, List<String> scopes) {}

  static final String METADATA_PATH = "/.well-known/oauth-protected-resource";
  static final String KEY_HEADER = "x-api-key";
  static final String CHALLENGE = "Bearer realm=\"Weir\"";

  private static final Pattern BEARER = Pattern.compile("Bearer +(\\S+)", Pattern.CASE_INSENSITIVE);

  private final Tokens tokens;
  private final URI base;

  SignIn(Tokens tokens, URI base) {
    this.tokens = tokens;
    this.base = base;
  }

  /// The credential in the headers. An `Authorization` of another kind is a token that nobody
  /// holds.
  static Optional<String> token(HttpServletRequest request) {
    return Optional.ofNullable(request.getHeader(KEY_HEADER))
        .filter(key -> !key.isEmpty())
        .or(
            () ->
                Optional.ofNullable(request.getHeader("Authorization"))
                    .map(BEARER::matcher)
                    .map(header -> header.matches() ? header.group(1) : ""));
  }

  /// Who the request's credential names. Empty without one, or with a bad one. Refuses with
  /// [AccountCode#ISSUER_UNAVAILABLE] one that cannot be judged now.
  public Optional<Caller> holder(HttpServletRequest request) {
    try {
      return token(request).flatMap(tokens::holder);
    } catch (Refusal refusal) {
      if (refusal.code() == AccountCode.INVALID_AUTHORIZATION_TOKEN) {
        return Optional.empty();
      }
      throw refusal;
    }
  }

  /// Without a token, a guest. With a bad one, nobody.
  Optional<Caller> caller(Optional<String> token) {
    return token.isPresent() ? tokens.holder(token.get()) : Optional.of(Caller.GUEST);
  }

  /// The caller at an MCP endpoint. If there is none who is welcome, the request has been answered.
  Optional<Caller> admit(
      HttpServletRequest request, HttpServletResponse response, Predicate<Caller> isWelcome)
      throws IOException {
    try {
      Optional<Caller> caller = caller(token(request)).filter(isWelcome);
      if (caller.isEmpty()) {
        turnAway(request, response, advice(request));
      }
      return caller;
    } catch (Refusal refusal) {
      if (refusal.code() == AccountCode.INVALID_AUTHORIZATION_TOKEN) {
        turnAway(request, response, refusal.getMessage());
      } else {
        RestErrors.send(refusal, request, response);
      }
      return Optional.empty();
    }
  }

  /// The `WWW-Authenticate` for a request that proved no caller. RFC 6750 (3.1) has it name an
  /// error only where a token was sent.
  public static String challenge(HttpServletRequest request) {
    return token(request).orElse("").isEmpty()
        ? CHALLENGE
        : CHALLENGE + ", error=\"invalid_token\"";
  }

  /// Answers 401, and tells an MCP client where to sign in and what to ask for.
  private void turnAway(HttpServletRequest request, HttpServletResponse response, String message)
      throws IOException {
    response.setHeader(
        "WWW-Authenticate",
        "%s, resource_metadata=\"%s\"%s"
            .formatted(
                challenge(request),
                base.resolve(METADATA_PATH + request.getRequestURI()),
                tokens
                    .issuer()
                    .map(issuer -> ", scope=\"" + String.join(" ", issuer.scopes()) + "\"")
                    .orElse("")));
    response.sendError(HttpServletResponse.SC_UNAUTHORIZED, message);
  }

  private String advice(HttpServletRequest request) {
    if (token(request).filter(ShareSecrets::isToken).isPresent()) {
      return "This token has ended. While the share stands, its client id and secret get another at"
          + " its oauth2ServerUri.";
    }
    return (token(request).isPresent()
            ? "This key is unknown, has expired or was removed."
            : "Send a key, as 'Authorization: Bearer KEY'.")
        + " Weir's operator makes one with 'weir key create USER'."
        + tokens
            .issuer()
            .map(issuer -> " Or sign in at " + issuer.url() + ", and send its access token.")
            .orElse("");
  }

  /// Answers with the metadata of the MCP endpoint at `path`, as RFC 9728 has it.
  void describe(String path, HttpServletResponse response) throws IOException {
    ObjectNode metadata =
        Json.object().put("resource", base.resolve(path).toString()).put("resource_name", "Weir");
    metadata.putArray("bearer_methods_supported").add("header");
    tokens
        .issuer()
        .ifPresent(
            issuer -> {
              metadata.putArray("authorization_servers").add(issuer.url());
              issuer.scopes().forEach(metadata.putArray("scopes_supported")::add);
            });
    response.setContentType("application/json");
    Json.send(metadata, response.getOutputStream());
  }
}
