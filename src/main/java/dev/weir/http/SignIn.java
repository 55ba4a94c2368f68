package dev.weir.http;

import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// Finds who is calling, from the request's bearer token.
public final class SignIn {
  /// One kind of credential, such as Weir's keys.
  @FunctionalInterface
  public interface Tokens {
    /// Empty unless the token is valid now.
    Optional<Caller> holder(String token);
  }

  static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

  private static final Pattern BEARER = Pattern.compile("Bearer +(\\S+)", Pattern.CASE_INSENSITIVE);

  private final Tokens tokens;
  private final URI endpoint;

  SignIn(Tokens tokens, URI endpoint) {
    this.tokens = tokens;
    this.endpoint = endpoint;
  }

  Optional<Caller> caller(HttpServletRequest request) {
    return token(request).flatMap(tokens::holder);
  }

  /// Answers 401, as RFC 6750 has it.
  void challenge(HttpServletRequest request, HttpServletResponse response) throws IOException {
    boolean hasToken = token(request).isPresent();
    response.setHeader(
        "WWW-Authenticate",
        "Bearer %sresource_metadata=\"%s\""
            .formatted(
                hasToken ? "error=\"invalid_token\", " : "",
                endpoint.resolve(METADATA_PATH + endpoint.getPath())));
    response.sendError(
        HttpServletResponse.SC_UNAUTHORIZED,
        (hasToken
                ? "This key is unknown, or was removed."
                : "Send a key, as 'Authorization: Bearer KEY'.")
            + " Weir's operator makes one with 'weir key create USER'.");
  }

  /// Answers with the endpoint's metadata, as RFC 9728 has it.
  void describe(HttpServletResponse response) throws IOException {
    ObjectNode metadata =
        Json.object().put("resource", endpoint.toString()).put("resource_name", "Weir");
    metadata.putArray("bearer_methods_supported").add("header");
    response.setContentType("application/json");
    response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(metadata));
  }

  private static Optional<String> token(HttpServletRequest request) {
    return Optional.ofNullable(request.getHeader("Authorization"))
        .map(BEARER::matcher)
        .filter(Matcher::matches)
        .map(header -> header.group(1));
  }
}
