package dev.weir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.tool.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// A real Keycloak with the realm that Weir ships, which `.ci/install.d/keycloak.sh` installs. One
/// server lasts as long as the JVM, so tests give their users, groups and clients names of their
/// own.
public final class Keycloak {
  /// That of every user whom [#addUser] makes.
  public static final String PASSWORD = "correct horse battery";

  private static final Path HOME = Path.of("/opt/weir-keycloak");
  private static final Path REALM = Path.of("deploy/keycloak/weir-realm.json");
  private static final Pattern LISTENING = Pattern.compile("Listening on: (http://[\\d.]+:\\d+)");
  private static final String CALLBACK = "http://127.0.0.1:53682/callback";
  private static final Supplier<Keycloak> SHARED = Suppliers.memoize(Keycloak::start);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI base;

  private Keycloak(URI base) {
    this.base = base;
  }

  public static Keycloak shared() {
    return SHARED.get();
  }

  /// The value for `oidc_issuer`.
  public String issuer() {
    return base + "/realms/weir";
  }

  public URI tokenEndpoint() {
    return URI.create(issuer() + "/protocol/openid-connect/token");
  }

  /// Returns the account's id, which is the subject of its tokens.
  @CanIgnoreReturnValue
  public String addUser(String name) {
    return create(
        "/users",
        "{username: %s, email: %s, enabled: true, credentials: [{type: 'password', value: %s}]}",
        name,
        name + "@example.com",
        PASSWORD);
  }

  public void makePlatformAdmin(String subject) {
    String client = "/clients/" + idOfClient("iceberg-admin");
    admin(
        "POST",
        "/users/" + subject + "/role-mappings" + client,
        "[%s]",
        admin(client + "/roles/platform-admin"));
  }

  /// The id by which the admin API knows a client.
  public String idOfClient(String clientId) {
    return admin("/clients?clientId=" + clientId).path(0).path("id").asString();
  }

  /// The secret that Keycloak made up for a confidential client, such as `weir`.
  public String secret(String clientId) {
    return admin("/clients/" + idOfClient(clientId) + "/client-secret").path("value").asString();
  }

  /// An access token such as an agent holds.
  public String token(String name) {
    return signIn("iceberg-mcp", name, PASSWORD).path("access_token").asString();
  }

  /// Goes through the browser's flow with a public client, and returns the token endpoint's answer.
  /// Nothing listens at the callback: the code is read from the redirect.
  public JsonNode signIn(String client, String name, String password) {
    String verifier = UUID.randomUUID() + "-" + UUID.randomUUID();
    String challenge =
        Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(Hashing.sha256().hashString(verifier, UTF_8).asBytes());
    String query =
        encode(
            Map.of(
                "client_id",
                client,
                "response_type",
                "code",
                "scope",
                "openid profile",
                "redirect_uri",
                CALLBACK,
                "code_challenge",
                challenge,
                "code_challenge_method",
                "S256"));
    URI callback =
        browse(URI.create(issuer() + "/protocol/openid-connect/auth?" + query), name, password);
    return post(
        tokenEndpoint(),
        Map.of(
            "grant_type",
            "authorization_code",
            "client_id",
            client,
            "redirect_uri",
            CALLBACK,
            "code",
            find("[?&]code=([^&]+)", callback.toString()),
            "code_verifier",
            verifier));
  }

  /// Does what a person does at an authorization URL, and returns where the browser is sent then. A
  /// temporary password is changed to [#PASSWORD].
  public URI browse(URI authorization, String name, String password) {
    Map<String, String> cookies = new HashMap<>();
    HttpResponse<String> page = visit(HttpRequest.newBuilder(authorization), cookies);
    page = visit(submit(page, Map.of("username", name, "password", password)), cookies);
    if (location(page).toString().contains("UPDATE_PASSWORD")) {
      page = visit(HttpRequest.newBuilder(location(page)), cookies);
      page =
          visit(
              submit(page, Map.of("password-new", PASSWORD, "password-confirm", PASSWORD)),
              cookies);
    }
    return location(page);
  }

  /// Posts a form, as to the token endpoint. A refusal fails the test.
  public JsonNode post(URI where, Map<String, String> fields) {
    return Json.MAPPER.readTree(send(form(where, fields)).body());
  }

  /// Reads from the realm's admin API, at a path such as `/users`.
  public JsonNode admin(String path) {
    return Json.MAPPER.readTree(administer("GET", "/weir" + path, "").body());
  }

  /// Changes something there. The body is written as for [Agent#json].
  public void admin(String method, String path, String body, Object... values) {
    administer(method, "/weir" + path, Agent.json(body, values).toString());
  }

  /// Adds something there, such as to `/clients` or `/groups`, and returns its id.
  @CanIgnoreReturnValue
  public String create(String path, String body, Object... values) {
    return find(
        "([^/]+)$",
        location(administer("POST", "/weir" + path, Agent.json(body, values).toString()))
            .getPath());
  }

  @CanIgnoreReturnValue
  private HttpResponse<String> administer(String method, String path, String body) {
    JsonNode grant =
        post(
            base.resolve("/realms/master/protocol/openid-connect/token"),
            Map.of(
                "grant_type",
                "client_credentials",
                "client_id",
                "tests",
                "client_secret",
                PASSWORD));
    return send(
        HttpRequest.newBuilder(base.resolve("/admin/realms" + path))
            .header("Authorization", "Bearer " + grant.path("access_token").asString())
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body)));
  }

  /// The JDK's own cookie jar would keep Keycloak's `Secure` cookies from plain HTTP.
  private HttpResponse<String> visit(HttpRequest.Builder request, Map<String, String> cookies) {
    HttpResponse<String> page = send(request.header("Cookie", String.join("; ", cookies.values())));
    page.headers()
        .allValues("Set-Cookie")
        .forEach(cookie -> cookies.put(find("^([^=]+)", cookie), find("^([^;]+)", cookie)));
    return page;
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    HttpResponse<String> response =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(response.statusCode()).as("%s: %s", response.uri(), response.body()).isLessThan(400);
    return response;
  }

  private static HttpRequest.Builder submit(HttpResponse<String> page, Map<String, String> fields) {
    return form(URI.create(find("action=\"([^\"]+)\"", page.body()).replace("&amp;", "&")), fields);
  }

  private static HttpRequest.Builder form(URI where, Map<String, String> fields) {
    return HttpRequest.newBuilder(where)
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(encode(fields)));
  }

  private static String encode(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(joining("&"));
  }

  private static URI location(HttpResponse<String> response) {
    return URI.create(
        response
            .headers()
            .firstValue("Location")
            .orElseThrow(
                () -> new AssertionError("Keycloak did not redirect: " + response.body())));
  }

  private static String find(String pattern, String text) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertThat(match.find()).as("%s in %s", pattern, text).isTrue();
    return requireNonNull(match.group(1));
  }

  private static Keycloak start() {
    assertThat(HOME).as("Run .ci/install.d/keycloak.sh first").exists();
    try {
      Path folder = Files.createTempDirectory("keycloak");
      Path log = folder.resolve("log");
      Process server = launcher().redirectErrorStream(true).redirectOutput(log.toFile()).start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, folder)));
      await()
          .atMost(Duration.ofMinutes(5))
          .until(() -> !server.isAlive() || LISTENING.matcher(Files.readString(log)).find());
      Keycloak keycloak =
          new Keycloak(URI.create(find(LISTENING.pattern(), Files.readString(log))));
      keycloak.administer("POST", "", Files.readString(REALM));
      return keycloak;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ProcessBuilder launcher() {
    ProcessBuilder launcher =
        new ProcessBuilder(
            HOME.resolve("bin/kc.sh").toString(),
            "start",
            "--optimized",
            "--cache=local",
            "--http-enabled=true",
            "--http-host=127.0.0.1",
            "--http-port=0",
            "--hostname-strict=false");
    launcher
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "JAVA_OPTS",
                "-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                "KC_BOOTSTRAP_ADMIN_CLIENT_ID",
                "tests",
                "KC_BOOTSTRAP_ADMIN_CLIENT_SECRET",
                PASSWORD));
    return launcher;
  }

  private static void stop(Process server, Path folder) {
    server.descendants().forEach(ProcessHandle::destroyForcibly);
    server.destroyForcibly();
    try {
      MoreFiles.deleteRecursively(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
