package dev.weir.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.access.Accounts;
import dev.weir.access.ShareSecrets;
import dev.weir.tool.Caller;
import dev.weir.tool.Code;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// OAuth's token endpoint, for clients that are set up with an id and a secret.
///
/// A share's secret buys a token that lasts an hour. A user's name and key give that key back,
/// which already is a token, and ends the moment that it is removed.
///
/// Iceberg's Java client renews a token by exchanging it: while it lasts, on its own strength, and
/// afterwards with the id and secret in a `Basic` header.
record TokenRoute(Accounts accounts) {
  private static final int MOST_FORM_BYTES = 64 << 10;
  private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
  private static final String ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";
  private static final Pattern BASIC = Pattern.compile("Basic +(\\S+)", Pattern.CASE_INSENSITIVE);

  /// The errors of RFC 6749, section 5.2. RFC 8693 has a bad token to exchange be an invalid
  /// request.
  enum Failure implements Code {
    INVALID_REQUEST,
    INVALID_CLIENT,
    UNSUPPORTED_GRANT_TYPE
  }

  record Granted(Caller holder, String token, Optional<Duration> life) {
    String json() {
      ObjectNode reply =
          Json.object()
              .put("access_token", token)
              .put("token_type", "bearer")
              .put("issued_token_type", ACCESS_TOKEN);
      life.ifPresent(time -> reply.put("expires_in", time.toSeconds()));
      return reply.toString();
    }
  }

  private record Client(String id, String secret) {}

  static Fields form(CatalogRequest request) {
    return Fields.parse(new String(request.body(MOST_FORM_BYTES), UTF_8));
  }

  Granted grant(Fields form, Optional<String> authorization) {
    Optional<Client> client = client(form, authorization);
    return switch (form.get("grant_type").orElse("")) {
      case "client_credentials" -> signIn(client.orElse(new Client("", "")));
      case EXCHANGE -> exchange(form, client);
      case "" ->
          throw Refusal.of(
              Failure.INVALID_REQUEST,
              "Send a form with grant_type=client_credentials, client_id and client_secret.");
      default ->
          throw Refusal.of(
              Failure.UNSUPPORTED_GRANT_TYPE,
              "The grant types are client_credentials and %s.",
              EXCHANGE);
    };
  }

  private static Optional<Client> client(Fields form, Optional<String> authorization) {
    Optional<Client> inHeader = authorization.flatMap(TokenRoute::basic);
    Optional<Client> inForm =
        form.filledIn("client_secret")
            .map(secret -> new Client(form.get("client_id").orElse(""), secret));
    if (inHeader.isPresent() && inForm.isPresent() && !inHeader.equals(inForm)) {
      throw Refusal.of(Failure.INVALID_REQUEST, "The form and the Basic header name two clients.")
          .next("Send the id and secret in one of them.");
    }
    return inHeader.or(() -> inForm);
  }

  private Granted exchange(Fields form, Optional<Client> client) {
    if (!form.filledIn("requested_token_type").orElse(ACCESS_TOKEN).equals(ACCESS_TOKEN)) {
      throw Refusal.of(Failure.INVALID_REQUEST, "The only type of token is %s.", ACCESS_TOKEN);
    }
    if (form.filledIn("actor_token").isPresent()) {
      throw forAnother();
    }
    String token =
        form.filledIn("subject_token")
            .orElseThrow(
                () ->
                    Refusal.of(
                        Failure.INVALID_REQUEST, "Send the token to renew as subject_token."));
    if (client.isEmpty()) {
      return renew(token);
    }
    Granted own = signIn(client.get());
    if (accounts
        .holder(token)
        .filter(holder -> !holder.id().equals(own.holder().id()))
        .isPresent()) {
      throw forAnother();
    }
    return own;
  }

  private static Refusal forAnother() {
    return Refusal.of(Failure.INVALID_REQUEST, "Nobody can get a token to act for another.")
        .next("Send each user's own token.");
  }

  /// Iceberg's clients leave the id out when they were given a secret alone.
  private Granted signIn(Client client) {
    return accounts
        .shares()
        .issue(client.id, client.secret)
        .map(TokenRoute::granted)
        .or(
            () ->
                accounts
                    .keys()
                    .holder(client.secret)
                    .filter(
                        user ->
                            client.id.isEmpty()
                                || client.id.equalsIgnoreCase(user.name())
                                || client.id.equals(user.id()))
                    .map(user -> new Granted(user, client.secret, Optional.empty())))
        .orElseThrow(
            () ->
                Refusal.of(
                        Failure.INVALID_CLIENT,
                        "This client id and secret are wrong, or have ended.")
                    .next("Give a share's client id and secret, or a user's name and key."));
  }

  /// Only a share's token can be given more time here.
  private Granted renew(String token) {
    return accounts
        .shares()
        .renew(token)
        .map(TokenRoute::granted)
        .or(
            () ->
                accounts.holder(token).map(holder -> new Granted(holder, token, Optional.empty())))
        .orElseThrow(
            () -> Refusal.of(Failure.INVALID_REQUEST, "This token is unknown, or has ended."));
  }

  private static Granted granted(ShareSecrets.Issued issued) {
    return new Granted(issued.holder(), issued.token(), Optional.of(issued.life()));
  }

  private static Optional<Client> basic(String authorization) {
    Matcher header = BASIC.matcher(authorization);
    if (!header.matches()) {
      return Optional.empty();
    }
    try {
      String pair = new String(Base64.getDecoder().decode(header.group(1)), UTF_8);
      int colon = pair.indexOf(':');
      return Optional.of(
          new Client(
              CatalogRequest.decode(pair.substring(0, Math.max(0, colon))),
              CatalogRequest.decode(pair.substring(colon + 1))));
    } catch (IllegalArgumentException _) {
      throw Refusal.of(Failure.INVALID_CLIENT, "The Basic credentials are not in Base64.");
    }
  }
}
