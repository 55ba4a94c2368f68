package dev.weir.http;

import static dev.weir.http.Bakery.BASE;
import static dev.weir.http.Site.AUTH;
import static dev.weir.testing.Agent.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.weir.access.AccessLevel;
import dev.weir.access.Rights;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.http.Site.Response;
import dev.weir.http.Site.Visitor;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SigningInTest extends SignInFixture {
  @Test
  void aLogInSetsACookieThatLastsUntilItExpires() throws IOException {
    serve("SQRL_AUTH__TOKEN_EXPIRE_MINUTES=5");
    Response response = logIn("MIA", "passwd");
    Visitor browser = browser(response);

    assertThat(response.ok())
        .isEqualTo(json("{username: 'mia', access_level: 'member', shop: 'north', years: 0}"));
    assertThat(response.header("Set-Cookie"))
        .endsWith("; Max-Age=300; Path=/; HttpOnly; SameSite=Strict");
    site.pass(Duration.ofSeconds(298));
    assertThat(browser.get(ME).ok()).isEqualTo(response.json());
    assertThat(bearer(token(response)).mcp("ping", "{}").header("Applied-Username"))
        .isEqualTo("mia");
    assertThat(browser.mcp("ping", "{}").header("Applied-Username")).isEmpty();

    site.pass(Duration.ofSeconds(2));
    Response late = browser.get(BASE);
    assertThat(late.error()).isEqualTo("401 invalid_authorization_token");
    assertThat(late.header("Set-Cookie")).contains("Max-Age=0");
    browser
        .with("Content-Type", "application/x-www-form-urlencoded")
        .sendRaw("POST", AUTH + "/login", "username=mia&password=passwd")
        .ok();
  }

  @Test
  void aLogInIsRecordedAsItsUsersAndStrangersCannotFillTheTrail() throws IOException {
    serve("");

    logIn("mia", "passwd").ok();
    for (int request = 0; request < 30; request++) {
      site.guest().get(AUTH + "/logout").ok();
      assertThat(site.guest().get(ME).status()).isEqualTo(401);
      site.guest().get(BASE).ok();
    }

    assertThat(site.trail().getFirst().callerName()).isEqualTo("mia");
    assertThat(site.trail()).filteredOn(record -> record.action().endsWith(BASE)).hasSize(30);
    assertThat(site.trail())
        .filteredOn(record -> record.callerId().equals("guest") && record.action().contains(AUTH))
        .hasSize(2);
    site.pass(Duration.ofSeconds(1));
    assertThat(logIn("mia", "guessed").status()).isEqualTo(401);
    assertThat(site.trail().getLast().outcome()).isEqualTo("incorrect_username_or_password");
  }

  @Test
  void aLogInTakesEitherKindOfFormAndNothingInTheUrl() throws IOException {
    serve("");
    String part = "--cut\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n";
    Visitor multipart = site.guest().with("Content-Type", "multipart/form-data; boundary=cut");

    multipart
        .sendRaw(
            "POST",
            AUTH + "/login",
            part.formatted("username", "mia")
                + part.formatted("password", "passwd")
                + "--cut--\r\n")
        .ok();
    Response broken = multipart.sendRaw("POST", AUTH + "/login", "--cut\r\nbroken");
    assertThat(broken.error()).isEqualTo("422 validation_error");
    assertThat(broken.header("Connection"))
        .as("the connection cannot be used again")
        .isEqualTo("close");
    assertThat(
            site.guest().sendRaw("POST", AUTH + "/login?username=mia&password=passwd", "").error())
        .isEqualTo("422 validation_error");
    assertThat(site.guest().sendRaw("POST", AUTH + "/login", "").error())
        .isEqualTo("422 validation_error");
    assertThat(logIn("mia", "x".repeat(20_000)).error()).isEqualTo("422 validation_error");
  }

  @Test
  void behindTlsTheCookieIsSecure() throws IOException {
    serve("", Map.of("public_url", "https://weir.example.com"));
    Response response = logIn("mia", "passwd");

    assertThat(response.header("Set-Cookie")).startsWith("__Host-").endsWith("; Secure");
    browser(response).get(ME).ok();
  }

  @Test
  void anotherSitesPageCannotUseOrEndALogIn() throws IOException {
    serve("");
    Visitor browser = browser(logIn("mia", "passwd"));

    assertThat(
            browser
                .with("Origin", "http://127.0.0.1:1")
                .send("POST", KEYS, "{title: 'x'}")
                .status())
        .isEqualTo(403);
    for (String from : List.of("same-site", "cross-site")) {
      Visitor embedded = browser.with("Sec-Fetch-Site", from);
      assertThat(embedded.get(ME).status()).isEqualTo(401);
      assertThat(embedded.get(AUTH + "/logout").header("Set-Cookie")).isEqualTo("none");
    }
    browser.with("Sec-Fetch-Site", "same-origin").get(ME).ok();
  }

  @Test
  void loggingOutEndsThatLogInAlone() throws IOException {
    serve("");
    Visitor first = browser(logIn("mia", "passwd"));
    Visitor second = browser(logIn("mia", "passwd"));

    assertThat(first.get(AUTH + "/logout").header("Set-Cookie")).contains("Max-Age=0");

    assertThat(first.get(ME).status()).isEqualTo(401);
    first.get(AUTH + "/logout").ok();
    second.get(ME).ok();
  }

  @Test
  void aNewPasswordEndsOtherLogInsButNoKeys() throws IOException {
    serve("");
    Visitor other = browser(logIn("mia", "passwd"));
    String change = "{old_password: %s, new_password: %s}";

    assertThat(mia.send("PUT", AUTH + "/password", change, "wrong", "café").error())
        .isEqualTo("401 incorrect_username_or_password");
    assertThat(mia.send("PUT", AUTH + "/password", change, "passwd", "").error())
        .isEqualTo("422 validation_error");
    other.get(ME).ok();
    Response changed = mia.send("PUT", AUTH + "/password", change, "passwd", "café");

    assertThat(other.get(ME).status()).isEqualTo(401);
    assertThat(List.of(browser(changed).get(ME), mia.get(ME), logIn("mia", "cafe\u0301")))
        .map(Response::status)
        .containsOnly(200);
    assertThat(
            site.store()
                .<List<String>>read(
                    database ->
                        database.list(row -> row.getString(1), "SELECT password_hash FROM users")))
        .singleElement()
        .asString()
        .matches("pbkdf2-sha256\\$600000\\$[0-9a-f]{32}\\$[0-9a-f]{64}");
  }

  @Test
  void aRemovedUsersLogInDoesNotPassToANamesake() throws IOException {
    serve("");
    Visitor browser = browser(logIn("mia", "passwd"));

    WeirProcess.runHere("user", "remove", "mia", "-w", folder);
    WeirProcess.runHere("user", "add", "mia", "-w", folder);

    assertThat(browser.get(ME).status()).isEqualTo(401);
  }

  @Test
  void guessingIsLimitedEvenInParallel() throws IOException {
    serve("");
    List<CompletableFuture<Response>> guesses =
        IntStream.range(0, 14)
            .mapToObj(
                guess ->
                    CompletableFuture.supplyAsync(
                        () -> logIn(guess % 2 == 0 ? "mia" : "Mia", "guess"),
                        Thread::startVirtualThread))
            .toList();

    assertThat(guesses.stream().map(CompletableFuture::join).filter(each -> each.status() == 401))
        .hasSize(10);
    Response limited = logIn("mia", "passwd");
    assertThat(limited.error()).isEqualTo("429 too_many_attempts");
    assertThat(limited.header("Retry-After")).isEqualTo("60");
    assertThat(
            mia.send("PUT", AUTH + "/password", "{old_password: 'passwd', new_password: 'x'}")
                .status())
        .isEqualTo(429);
    mia.get(ME).ok();

    site.pass(Duration.ofMinutes(1));
    assertThat(
            Stream.of("passwd", "passwd", "guess", "guess")
                .map(password -> logIn("mia", password).status()))
        .containsExactly(200, 200, 401, 429);
  }

  @ParameterizedTest
  @ValueSource(strings = {SECRET, "short"})
  void takesOnlyCurrentTokensSignedWithTheOperatorsSecret(String secret) throws IOException {
    serve("SQRL_SECRET__KEY=" + secret);
    long now = site.now().getEpochSecond();
    JsonNode claims = json("{username: 'mia', exp: %s}", now + 60);
    String good = jwt("HS256", claims, secret);

    bearer(good).get(ME).ok();
    site.holding(good).get(ME).ok();
    for (String bad :
        List.of(
            jwt("HS256", claims, secret + "x"),
            jwt("HS512", claims, secret),
            jwt("none", claims, secret).replaceFirst("[^.]*$", ""),
            good.replaceFirst("[^.]*$", ""),
            jwt("HS256", json("{username: 'mia'}"), secret),
            jwt("HS256", json("{username: 'mia', exp: %s}", now), secret),
            jwt("HS256", json("{username: 'mia', exp: 'never'}"), secret),
            jwt("HS256", json("{username: 'mia', exp: %s, nbf: %s}", now + 60, now + 30), secret),
            jwt("HS256", json("{username: 'mia', exp: %s, iat: %s}", now + 60, now - 600), secret),
            jwt("HS256", json("{username: 'nobody', exp: %s}", now + 60), secret),
            jwt("HS256", json("{username: 7, exp: %s}", now + 60), secret),
            jwt("HS256", json("null"), secret),
            "bnVsbA.bnVsbA.bnVsbA",
            "..",
            "a.b")) {
      assertThat(bearer(bad).get(ME).error()).as(bad).isEqualTo("401 invalid_authorization_token");
    }
  }

  @Test
  void logInsOutliveARestartOnlyUnderALongSecret() throws IOException {
    for (String secret : List.of(SECRET, "short", "")) {
      serve("SQRL_SECRET__KEY=" + secret);
      String token = token(logIn("mia", "passwd"));
      bearer(token).get(ME).ok();
      site.close();
      site = new Site(folder, Map.of());

      assertThat(bearer(token).get(ME).status()).isEqualTo(secret.equals(SECRET) ? 200 : 401);
      WeirProcess.runHere("user", "remove", "mia", "-w", folder);
    }
  }

  @Test
  void keysHaveTitlesExpireAndBelongToTheirUser() throws IOException {
    serve("");
    Visitor ben = site.holding(site.key("ben", AccessLevel.ADMIN));
    String brief =
        mia.send("POST", KEYS, "{title: 'Brief', expiry_minutes: 2}")
            .ok()
            .path("api_key")
            .asString();
    String lasting =
        mia.send("POST", KEYS, "{title: 'Lasting', expiry_minutes: null}")
            .ok()
            .path("api_key")
            .asString();
    JsonNode listed = mia.get(KEYS).ok();

    assertThat(brief).matches("sqrl-[0-9a-f]{64}");
    assertThat(listed.findValuesAsString("title")).containsExactly("", "Brief", "Lasting");
    assertThat(listed.toString()).doesNotContain(brief);
    assertThat(brief).endsWith(listed.at("/1/last_four").asString());
    assertThat(Instant.parse(listed.at("/1/expires_at").asString()))
        .isEqualTo(Instant.parse(listed.at("/1/created_at").asString()).plusSeconds(120));
    bearer(brief).get(ME).ok();

    site.pass(Duration.ofMinutes(2));
    assertThat(bearer(brief).get(ME).status()).isEqualTo(401);
    assertThat(mia.get(KEYS).ok()).hasSize(2);

    String path = KEYS + "/" + listed.at("/2/id").asString();
    assertThat(ben.sendRaw("DELETE", path, "").error()).isEqualTo("404 not_found");
    site.holding(lasting).get(ME).ok();
    assertThat(mia.sendRaw("DELETE", path, "").status()).isEqualTo(204);
    assertThat(site.holding(lasting).get(ME).status()).isEqualTo(401);
    for (String bad :
        List.of(
            "{}",
            "{title: 'x', expiry_minutes: 0}",
            "{title: 'x', expiry_minutes: 9e18}",
            "{title: 'x', expiry: 1}",
            "{title: 'a\\nb'}")) {
      assertThat(mia.send("POST", KEYS, bad).error()).as(bad).isEqualTo("422 validation_error");
    }
  }

  @Test
  void onlyAPlatformAdministratorManagesUsers() throws IOException {
    serve("");
    Visitor datasetAdmin = site.holding(site.key("ada", AccessLevel.ADMIN));

    for (List<String> route :
        List.of(
            List.of("GET", ""),
            List.of("POST", ""),
            List.of("GET", "/mia"),
            List.of("PUT", "/mia"),
            List.of("DELETE", "/mia"))) {
      assertThat(
              Stream.of(site.guest(), mia, datasetAdmin)
                  .map(
                      visitor ->
                          visitor
                              .sendRaw(route.getFirst(), USERS + route.getLast(), "{}")
                              .status()))
          .containsExactly(401, 403, 403);
    }
    assertThat(Stream.of(ME, KEYS).map(path -> site.guest().get(path).status())).containsOnly(401);
  }

  @Test
  void addsChangesAndRemovesUsers() throws IOException {
    serve("");
    Visitor root =
        site.holding(site.key(new Users.NewUser("root", Role.READER, AccessLevel.MEMBER, true)));
    String bo = USERS + "/bo%40example.com";

    root.send("POST", USERS, "{username: 'Bo@example.com', password: 'secret', shop: 'south'}")
        .ok();
    Response loggedIn = logIn("bo@example.com", "secret");
    Visitor browser = browser(loggedIn);
    assertThat(browser.get(BASE + "/dataset/my-shop").ok().at("/data/0/shop").asString())
        .isEqualTo("south");
    assertThat(
            new Rights(site.store(), InstantSource.system())
                .teams(new Users(site.store()).named("bo@example.com")))
        .isEmpty();

    root.send("PUT", bo, "{access_level: 'admin', custom_fields: {years: 4}}").ok();
    JsonNode changed =
        json("{username: 'Bo@example.com', access_level: 'admin', shop: 'south', years: 4}");
    assertThat(List.of(browser.get(ME).ok(), root.get(bo).ok(), root.get(USERS).ok().path(0)))
        .containsOnly(changed);
    assertThat(browser.get(USERS).status()).isEqualTo(403);

    for (String bad :
        List.of(
            "{shop: 'west'}",
            "{years: 'many'}",
            "{is_platform_admin: true}",
            "{access_level: 'guest'}",
            "{username: 'other'}")) {
      assertThat(root.send("PUT", bo, bad).error()).as(bad).isEqualTo("422 validation_error");
    }
    for (String bad :
        List.of(
            "{username: 'a b', password: 'x'}",
            "{username: '', password: 'x'}",
            "{username: 'cy'}",
            "{username: 'cy', password: ''}")) {
      assertThat(root.send("POST", USERS, bad).error()).as(bad).isEqualTo("422 validation_error");
    }
    assertThat(root.send("POST", USERS, "{username: 'MIA', password: 'x'}").error())
        .isEqualTo("400 username_already_exists");
    assertThat(root.get(bo).ok()).isEqualTo(changed);

    root.send("PUT", bo, "{password: 'other'}").ok();
    assertThat(browser.get(ME).status()).isEqualTo(401);
    assertThat(
            Stream.of(bo, bo, USERS + "/root")
                .map(path -> root.sendRaw("DELETE", path, "").status()))
        .containsExactly(204, 404, 403);
    assertThat(root.get(USERS).ok().findValuesAsString("username")).containsExactly("mia", "root");
  }

  /// Signed with HMAC-SHA256, whatever the header claims.
  private static String jwt(String algorithm, JsonNode claims, String secret) {
    Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
    String signed =
        encoder.encodeToString(json("{alg: %s, typ: 'JWT'}", algorithm).toString().getBytes(UTF_8))
            + "."
            + encoder.encodeToString(claims.toString().getBytes(UTF_8));
    return signed
        + "."
        + encoder.encodeToString(
            Hashing.hmacSha256(secret.getBytes(UTF_8)).hashString(signed, UTF_8).asBytes());
  }
}
