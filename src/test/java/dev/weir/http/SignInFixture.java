package dev.weir.http;

import static dev.weir.http.Site.AUTH;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.access.AccessLevel;
import dev.weir.http.Site.Response;
import dev.weir.http.Site.Visitor;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/// A served project with one user, mia, whose password is "passwd".
abstract class SignInFixture {
  static final String SECRET = "0123456789abcdef0123456789abcdef";
  static final String ME = AUTH + "/userinfo";
  static final String KEYS = AUTH + "/api-key";
  static final String USERS = AUTH + "/user-management/users";

  /// Of the password "passwd", from RFC 7914. One iteration keeps these tests quick.
  static final String HASH =
      "pbkdf2-sha256$1$salt$55ac046e56e3089fec1691c22544b605f94185216dde0465e68b9d57c20dacbc";

  @TempDir Path folder;
  Site site;
  Visitor mia;

  @AfterEach
  void close() {
    site.close();
  }

  void serve(String environment) throws IOException {
    serve(environment, Map.of());
  }

  void serve(String environment, Map<String, String> settings) throws IOException {
    if (site != null) {
      site.close();
    }
    site = new Site(Bakery.in(folder, "optional", environment), settings);
    mia = site.holding(site.key("mia", AccessLevel.MEMBER));
    site.store()
        .write(
            database ->
                database.update("UPDATE users SET password_hash = ? WHERE name = 'mia'", HASH));
  }

  Response logIn(String name, String password) {
    return site.guest()
        .with("Content-Type", "application/x-www-form-urlencoded")
        .sendRaw(
            "POST",
            AUTH + "/login",
            "username=%s&password=%s"
                .formatted(URLEncoder.encode(name, UTF_8), URLEncoder.encode(password, UTF_8)));
  }

  Visitor browser(Response loggedIn) {
    return site.guest().with("Cookie", cookie(loggedIn));
  }

  Visitor bearer(String token) {
    return site.guest().with("Authorization", "Bearer " + token);
  }

  static String cookie(Response loggedIn) {
    loggedIn.ok();
    return loggedIn.header("Set-Cookie").replaceFirst(";.*", "");
  }

  static String token(Response loggedIn) {
    return cookie(loggedIn).replaceFirst(".*=", "");
  }
}
