package dev.weir.access.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.config.Settings;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The accounts of a Keycloak realm, through its admin REST API.
final class KeycloakAccounts {
  /// Says for which of Weir's users an account was made. Only administrators may see or set it.
  private static final String MADE_FOR = "weir_user";

  private static final Pattern REALM = Pattern.compile("(.+)(/realms/[^/]+)");
  private static final int MOST_FOUND = 50;

  record Account(
      String id, String username, String email, boolean isEnabled, Optional<String> madeFor) {}

  private final URI tokenEndpoint;
  private final String users;
  private final String grant;

  /// Refuses settings under which an account's id would not be its tokens' subject.
  KeycloakAccounts(Settings settings) {
    String issuer = OidcSettings.requireIssuer(settings);
    Matcher realm = REALM.matcher(issuer);
    if (!realm.matches() || !settings.get(OidcSettings.SUBJECT_CLAIM).equals("sub")) {
      throw Refusal.of(
              CommonCode.INVALID_SETTING,
              "The account tools need a Keycloak realm as oidc_issuer, and 'sub' as"
                  + " oidc_subject_claim.")
          .next("Unset oidc_accounts_secret, and link users with 'weir user link'.");
    }
    tokenEndpoint = URI.create(issuer + "/protocol/openid-connect/token");
    users = realm.group(1) + "/admin" + realm.group(2) + "/users";
    grant =
        "grant_type=client_credentials&client_id=%s&client_secret=%s"
            .formatted(
                encode(settings.get(OidcSettings.ACCOUNTS_CLIENT)),
                encode(settings.get(OidcSettings.ACCOUNTS_SECRET).orElseThrow()));
  }

  /// The first of those whose names hold the text.
  List<Account> search(String text) throws InterruptedException {
    return list("username=" + encode(text));
  }

  Optional<Account> named(String username) throws InterruptedException {
    return list("exact=true&username=" + encode(username)).stream()
        .filter(account -> account.username().equalsIgnoreCase(username))
        .findFirst();
  }

  Account withId(String id) throws InterruptedException {
    HttpResponse<String> response = send("GET", "/" + encode(id), "");
    if (response.statusCode() == 404) {
      throw Refusal.of(
              CommonCode.NOT_FOUND, "The sign-in service no longer has this user's account.")
          .next("Weir's operator can link another, with 'weir user unlink' and 'weir user link'.");
    }
    return account(IssuerClient.json(response));
  }

  /// Adds an account that has no password yet, and returns its id. Refuses what the realm's rules
  /// do not allow.
  String add(Caller.User user, Person person) throws InterruptedException {
    ObjectNode account =
        Json.object()
            .put("username", user.name())
            .put("enabled", true)
            .put("email", person.email())
            .put("firstName", person.firstName())
            .put("lastName", person.lastName());
    account.putObject("attributes").putArray(MADE_FOR).add(user.id());
    HttpResponse<String> response = send("POST", "", account.toString());
    switch (response.statusCode()) {
      case 400 ->
          throw Refusal.of(
                  CommonCode.INVALID_ARGUMENT,
                  "The sign-in service does not accept this name, email, first_name or last_name.")
              .next("Check them against the realm's user profile.");
      case 409 ->
          throw Refusal.of(CommonCode.CONFLICT, "An account has this name or email already.")
              .next("Find it with find_accounts, and call link_user.");
      default -> IssuerClient.json(response);
    }
    String location =
        response
            .headers()
            .firstValue("Location")
            .orElseThrow(
                () -> IssuerClient.unavailable(response.uri(), "did not name the new account"));
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /// The account's holder must choose another at the first sign-in.
  void setTemporaryPassword(String id, String password) throws InterruptedException {
    HttpResponse<String> response =
        send(
            "PUT",
            "/" + encode(id) + "/reset-password",
            Json.object()
                .put("type", "password")
                .put("value", password)
                .put("temporary", true)
                .toString());
    if (response.statusCode() == 400) {
      throw Refusal.of(
              CommonCode.INVALID_SETTING,
              "The realm's password policy does not accept a temporary password of %d characters.",
              password.length())
          .next("Weir's operator must change the policy.");
    }
    IssuerClient.json(response);
  }

  private List<Account> list(String query) throws InterruptedException {
    return IssuerClient.json(send("GET", "?max=" + MOST_FOUND + "&" + query, ""))
        .valueStream()
        .map(KeycloakAccounts::account)
        .toList();
  }

  private static Account account(JsonNode json) {
    return new Account(
        json.path("id").asString(),
        json.path("username").asString(),
        json.path("email").asString(""),
        json.path("enabled").asBoolean(false),
        json.path("attributes").path(MADE_FOR).path(0).stringValueOpt());
  }

  private HttpResponse<String> send(String method, String path, String body)
      throws InterruptedException {
    HttpResponse<String> response =
        IssuerClient.send(
            HttpRequest.newBuilder(URI.create(users + path))
                .header("Authorization", "Bearer " + token())
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body)));
    if (response.statusCode() == 403) {
      throw Refusal.of(
              CommonCode.INVALID_SETTING,
              "The sign-in service does not let Weir manage its accounts.")
          .next(
              "Weir's operator must give the client in oidc_accounts_client the role"
                  + " manage-users.");
    }
    return response;
  }

  /// These calls are rare, so each takes a new token, which cannot have expired or been revoked.
  private String token() throws InterruptedException {
    HttpResponse<String> response =
        IssuerClient.send(
            HttpRequest.newBuilder(tokenEndpoint)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(grant)));
    if (response.statusCode() == 400 || response.statusCode() == 401) {
      throw Refusal.of(
              CommonCode.INVALID_SETTING,
              "The sign-in service does not accept Weir's own credential.")
          .next("Weir's operator must check oidc_accounts_client and oidc_accounts_secret.");
    }
    return IssuerClient.json(response).path("access_token").asString();
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
