package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Company;
import dev.weir.testing.Keycloak;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// Signs in to the console at a real Keycloak, with the shipped realm.
@Timeout(400)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SingleSignOnIT {
  private final Keycloak keycloak = Keycloak.shared();
  @AutoClose private Company company;

  @BeforeAll
  void start(@TempDir Path folder) {
    company =
        new Company(folder, Map.of("oidc_issuer", keycloak.issuer(), "oidc_create_users", "true"));
  }

  @Test
  void aBrowserGoesToTheIssuerAndComesBackToItsPage() throws Exception {
    keycloak.makePlatformAdmin(keycloak.addUser("console-ada"));

    Chromium.play(
        "single-sign-on",
        company.weir().address(),
        "{issuer: %s, name: 'console-ada', password: %s}",
        keycloak.issuer(),
        Keycloak.PASSWORD);
  }

  @Test
  void tokensAreRenewedUntilTheIssuerEndsTheSessionAndAreNotStoredReadably() {
    String subject = keycloak.addUser("console-bo");
    Tab tab = new Tab(company.weir().address());
    JsonNode attempt = tab.ask("session/issuer", "{}");
    tab.ask(
        "session/issuer-code",
        "{code: %s, verifier: %s}",
        code(attempt, "console-bo"),
        attempt.path("verifier"));
    assertThat(tab.status("account/create_key", "{title: 'lasting'}")).isEqualTo(403);
    assertThat(tab.status("admin/list_users", "{}")).isEqualTo(403);
    assertThat(
            company
                .weir()
                .store()
                .<List<String>>read(
                    control ->
                        control.list(
                            row -> row.getString(1), "SELECT sealed_tokens FROM browser_sessions")))
        .isNotEmpty()
        .allSatisfy(
            stored ->
                assertThat(stored)
                    .as("a JWE with a direct key")
                    .matches("[\\w-]+\\.(\\.[\\w-]+){3}"));

    // A token lasts five minutes, and only a new one has the role.
    keycloak.makePlatformAdmin(subject);
    company.pass(Duration.ofSeconds(151));
    tab.ask("admin/list_users", "{}");

    keycloak.admin("POST", "/users/" + subject + "/logout", "{}");
    company.pass(Duration.ofSeconds(151));
    assertThat(tab.isSignedIn()).isFalse();
    company.pass(Duration.ofSeconds(-302));
  }

  @Test
  void aCodeIsWorthNothingWithAnotherAttemptsVerifier() {
    keycloak.addUser("console-cy");
    Tab tab = new Tab(company.weir().address());
    String code = code(tab.ask("session/issuer", "{}"), "console-cy");

    assertThat(
            tab.status(
                "session/issuer-code",
                "{code: %s, verifier: %s}",
                code,
                tab.ask("session/issuer", "{}").path("verifier")))
        .isEqualTo(401);
  }

  private String code(JsonNode attempt, String name) {
    return keycloak
        .browse(URI.create(attempt.path("url").asString()), name, Keycloak.PASSWORD)
        .getQuery()
        .replaceFirst(".*\\bcode=([^&]+).*", "$1");
  }
}
