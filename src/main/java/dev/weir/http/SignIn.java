package dev.weir.http;

import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// Finds who is calling, from the request's `x-api-key` or bearer token.
public final class SignIn {
  /// One kind of credential, such as Weir's keys.
  @FunctionalInterface
  public interface Tokens {
    /// Empty unless the token is valid now.
    Optional<Caller> holder(String token);
  }

  static final String METADATA_PATH = "/.well-known/oauth-protected-resource";
  static final String KEY_HEADER = "x-api-key";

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

  /// Who the request's credential names. Empty without one, or with a bad one.
  public Optional<Caller> holder(HttpServletRequest request) {
    return token(request).flatMap(tokens::holder);
  }

  /// Without a token, a guest. With a bad one, nobody.
  Optional<Caller> caller(Optional<String> token) {
    return token.isPresent() ? tokens.holder(token.get()) : Optional.of(Caller.GUEST);
  }

  /// Answers 401 at an MCP endpoint, as RFC 6750 has it.
  void challenge(HttpServletRequest request, HttpServletResponse response) throws IOException {
    boolean hasToken = token(request).isPresent();
    response.setHeader(
        "WWW-Authenticate",
        "Bearer %sresource_metadata=\"%s\""
            .formatted(
                hasToken ? "error=\"invalid_token\", " : "",
                base.resolve(METADATA_PATH + request.getRequestURI())));
    response.sendError(
        HttpServletResponse.SC_UNAUTHORIZED,
        (hasToken
                ? "This key is unknown, has expired or was removed."
                : "Send a key, as 'Authorization: Bearer KEY'.")
            + " Weir's operator makes one with 'weir key create USER'.");
  }

  /// Answers with the metadata of the MCP endpoint at `path`, as RFC 9728 has it.
  void describe(String path, HttpServletResponse response) throws IOException {
    ObjectNode metadata =
        Json.object().put("resource", base.resolve(path).toString()).put("resource_name", "Weir");
    metadata.putArray("bearer_methods_supported").add("header");
    response.setContentType("application/json");
    Json.send(metadata, response.getOutputStream());
  }
}
