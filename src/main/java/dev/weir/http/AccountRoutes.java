package dev.weir.http;

import static dev.weir.http.Route.Audience.ANYONE;
import static dev.weir.http.Route.Audience.USERS;

import dev.weir.access.AccountCode;
import dev.weir.access.Accounts;
import dev.weir.access.Keys;
import dev.weir.access.Passwords;
import dev.weir.access.Profile;
import dev.weir.http.Route.NoFields;
import dev.weir.tool.Caller;
import dev.weir.tool.Doc;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/// The routes with which users log in, and look after their own passwords and keys.
final class AccountRoutes {
  static final String AUTH = ServedProject.API + "/auth";
  static final String LOG_IN = AUTH + "/login";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /// Squirrels' clients expect a time, also of a key that never expires.
  private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59.999999Z");

  record LogInRequest(
      @Doc("The user's name.") String username, @Doc("The user's password.") String password) {}

  record PasswordRequest(
      @Doc("The present password.") String oldPassword,
      @Doc("The password to be.") String newPassword) {}

  record KeyRequest(
      @Doc("What the key is for.") String title,
      @Doc("How long it works; by default, until it is removed.") Optional<Long> expiryMinutes) {}

  private final ServedProject project;
  private final Accounts accounts;

  AccountRoutes(ServedProject project) {
    this.project = project;
    accounts = project.accounts();
  }

  List<Route> routes() {
    return List.of(
        Route.at("POST", LOG_IN, ANYONE)
            .describedAs("Log in, and get a cookie")
            .handling(LogInRequest.class, (_, request) -> logIn(request)),
        Route.at("GET", AUTH + "/logout", ANYONE)
            .describedAs("End this log-in")
            .handling(NoFields.class, (rest, _) -> logOut(rest)),
        Route.at("GET", AUTH + "/userinfo", USERS)
            .describedAs("Describe yourself")
            .handling(NoFields.class, (rest, _) -> new Reply.Body(about(rest.user()))),
        Route.at("PUT", AUTH + "/password", USERS)
            .describedAs("Change your password")
            .handling(PasswordRequest.class, this::changePassword),
        Route.at("GET", AUTH + "/api-key", USERS)
            .describedAs("List your API keys")
            .handling(
                NoFields.class,
                (rest, _) ->
                    new Reply.Body(
                        accounts.keys().list(rest.user()).stream()
                            .map(AccountRoutes::about)
                            .toList())),
        Route.at("POST", AUTH + "/api-key", USERS)
            .describedAs("Create an API key, which is shown just once")
            .handling(KeyRequest.class, this::createKey),
        Route.at("DELETE", AUTH + "/api-key/{id}", USERS)
            .describedAs("Remove one of your API keys")
            .handling(NoFields.class, (rest, _) -> removeKey(rest)));
  }

  private Reply logIn(LogInRequest request) throws InterruptedException {
    return openSession(accounts.passwords().check(request.username(), request.password()));
  }

  private Reply openSession(Passwords.Proof proof) {
    Duration lifetime = project.datasets().environment().tokenLifetime();
    return new Reply.LoggedIn(
        proof.user(), about(proof.user()), accounts.sessions().open(proof, lifetime), lifetime);
  }

  /// A request that another site caused has no token, and must not clear the cookie.
  private Reply logOut(RestCall rest) {
    rest.token().ifPresent(accounts.sessions()::close);
    return rest.token().isPresent() ? new Reply.LoggedOut() : Reply.DONE;
  }

  /// Every log-in ends, so the caller is given a new one.
  private Reply changePassword(RestCall rest, PasswordRequest request) throws InterruptedException {
    return openSession(
        accounts.passwords().change(rest.user(), request.oldPassword(), request.newPassword()));
  }

  private Reply createKey(RestCall rest, KeyRequest request) {
    String key =
        accounts
            .keys()
            .create(rest.user(), Keys.Style.SQUIRRELS, request.title(), request.expiryMinutes());
    return new Reply.Body(Json.object().put("api_key", key));
  }

  private Reply removeKey(RestCall rest) {
    accounts.keys().removeOwn(rest.user(), rest.subject());
    return Reply.NO_CONTENT;
  }

  private ObjectNode about(Caller.User user) {
    Profile profile =
        accounts
            .rights()
            .profile(user)
            .orElseThrow(
                () ->
                    Refusal.of(
                        AccountCode.INVALID_AUTHORIZATION_TOKEN, "This user has been removed."));
    return project.describe(user, profile);
  }

  private static ObjectNode about(Keys.Key key) {
    return Json.object()
        .put("id", key.id())
        .put("last_four", key.lastFour())
        .put("title", key.title())
        .put("username", key.userName())
        .put("created_at", TIME.format(key.created()))
        .put("expires_at", TIME.format(key.expires().orElse(NEVER)));
  }
}
