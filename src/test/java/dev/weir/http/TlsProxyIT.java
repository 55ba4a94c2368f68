package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Keycloak;
import dev.weir.tool.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// Weir as a company runs it: behind nginx, with Keycloak as its issuer.
class TlsProxyIT extends KeycloakFixture {
  @TempDir private Path proxyFolder;
  private Nginx nginx;
  private HttpClient client;

  @BeforeAll
  static void addUser() {
    Keycloak.shared().makePlatformAdmin(Keycloak.shared().addUser("tess"));
  }

  @BeforeEach
  void open() throws Exception {
    nginx = new Nginx(proxyFolder);
    Bakery.in(folder, "required", "");
    serve(
        Map.of(
            "public_url",
            nginx.url().toString(),
            "trusted_proxies",
            "127.0.0.1",
            "oidc_create_users",
            "true"));
    nginx.passTo(site.port());
    client = nginx.client();
  }

  @AfterEach
  void closeProxy() {
    nginx.close();
    client.shutdownNow();
  }

  @ParameterizedTest
  @CsvSource({
    "v1, /mcp, list_databases, /user/name",
    "v2, /mcp, list_databases, /user/name",
    "v2, /admin/mcp, list_users, /users/0/name"
  })
  void theOfficialClientFindsTheIssuerSignsInAndRefreshes(
      String library, String path, String tool, String name) throws Exception {
    Path errors = proxyFolder.resolve("node.log");
    ProcessBuilder program =
        new ProcessBuilder("node", "sign-in.js", library, nginx.url() + path, tool)
            .directory(Path.of("src/test/clients").toFile())
            .redirectError(errors.toFile());
    program.environment().put("NODE_EXTRA_CA_CERTS", nginx.certificate().toString());
    Process node = program.start();
    try (BufferedReader printed = node.inputReader(UTF_8)) {
      String authorization = printed.readLine();
      assertThat(authorization)
          .as(Files.readString(errors))
          .startsWith(keycloak.issuer())
          .contains(
              "code_challenge_method=S256",
              "scope=openid+profile",
              "resource=" + URLEncoder.encode(nginx.url() + path, UTF_8));

      assertThat(
              send(HttpRequest.newBuilder(
                      keycloak.browse(URI.create(authorization), "tess", Keycloak.PASSWORD)))
                  .status())
          .isEqualTo(200);

      String line = printed.readLine();
      assertThat(line).as(Files.readString(errors)).startsWith("{");
      JsonNode seen = Json.MAPPER.readTree(line);
      assertThat(seen.at("/result/structuredContent" + name).asString()).isEqualTo("tess");
      assertThat(seen.path("afterRefresh")).isEqualTo(seen.path("result"));
      assertThat(seen.path("browserVisits").asInt()).isOne();
    } finally {
      node.destroyForcibly();
    }
  }

  @Test
  void linksAndCookiesAreForThePublicAddress() {
    TokenHolder tess = signIn("tess");
    String handle = tess.ask("run_sql", "{sql: 'SELECT 42 AS n'}").path("table_handle").asString();
    String link =
        tess.ask("export_table", "{name: %s, format: 'csv'}", handle).path("url").asString();
    assertThat(link).startsWith(nginx.url() + "/exports/");
    assertThat(send(HttpRequest.newBuilder(URI.create(link))).raw().body()).contains("42");

    site.store()
        .write(control -> control.update("UPDATE users SET password_hash = ?", SignInFixture.HASH));
    Site.Response loggedIn =
        send(
            at(Site.AUTH + "/login")
                .header("Origin", nginx.url().toString())
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString("username=tess&password=passwd")));
    assertThat(loggedIn.header("Set-Cookie")).startsWith("__Host-").endsWith("; Secure");
    assertThat(
            send(at(SignInFixture.ME).header("Cookie", SignInFixture.cookie(loggedIn)))
                .ok()
                .path("username")
                .asString())
        .isEqualTo("tess");
  }

  @Test
  void anotherHostOrOriginOrNoEncryptionIsRefused() throws IOException {
    String path = SignIn.METADATA_PATH;

    assertThat(
            send(at(path).header("X-Forwarded-Host", "other.example.com"))
                .ok()
                .path("resource")
                .asString())
        .isEqualTo(nginx.url() + "/mcp");
    assertThat(send(at(path).header("Origin", "https://other.example.com")).status())
        .isEqualTo(403);
    assertThat(send(at(path).header("Origin", "http://" + nginx.url().getAuthority())).status())
        .isEqualTo(403);
    assertThat(
            send(HttpRequest.newBuilder(nginx.plainUrl().resolve(path))
                    .header("X-Forwarded-Proto", "https"))
                .raw()
                .body())
        .contains("not encrypted");

    try (Socket socket =
        client.sslContext().getSocketFactory().createSocket("127.0.0.1", nginx.url().getPort())) {
      socket
          .getOutputStream()
          .write(("GET " + path + " HTTP/1.0\r\nHost: other.example.com\r\n\r\n").getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 403")
          .contains("this Host");
    }
  }

  private HttpRequest.Builder at(String path) {
    return HttpRequest.newBuilder(nginx.url().resolve(path));
  }

  private Site.Response send(HttpRequest.Builder request) {
    return new Site.Response(
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join());
  }
}
