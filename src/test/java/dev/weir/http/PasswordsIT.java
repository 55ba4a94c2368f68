package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.http.Site.Response;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Each of these computes several password hashes at their real cost.
class PasswordsIT extends SignInFixture {
  @Test
  void anUnknownNameAndAUserWithNoPasswordLookLikeAWrongPassword() throws IOException {
    serve("");
    String _ = site.key("ben", AccessLevel.MEMBER);

    assertThat(List.of(logIn("nobody", "passwd"), logIn("ben", "")))
        .map(Response::json)
        .containsOnly(logIn("mia", "wrong").json());
  }

  @Test
  void theAdminPasswordReplacesAnEarlierOneAndEndsItsLogIns() throws IOException {
    serve("SQRL_SECRET__KEY=" + SECRET);
    site.store().write(database -> database.update("UPDATE users SET name = 'admin'"));
    String token = token(logIn("admin", "passwd"));
    site.close();
    site =
        new Site(
            Bakery.in(
                folder, "optional", "SQRL_SECRET__ADMIN_PASSWORD=new\nSQRL_SECRET__KEY=" + SECRET),
            Map.of());

    browser(logIn("admin", "new")).get(USERS).ok();
    assertThat(bearer(token).get(ME).status()).isEqualTo(401);
  }

  @Test
  void theAdminPasswordMakesAnAdministratorWhoseLogInOutlivesARestart() throws IOException {
    serve("SQRL_SECRET__ADMIN_PASSWORD=open sesame\nSQRL_SECRET__KEY=" + SECRET);
    String token = token(logIn("admin", "open sesame"));
    site.close();
    site = new Site(folder, Map.of());

    assertThat(bearer(token).get(USERS).ok().at("/0/access_level").asString()).isEqualTo("admin");
    assertThat(
            bearer(token)
                .get(Bakery.PROJECT + "/openapi.json")
                .ok()
                .path("paths")
                .path(USERS)
                .at("/post/requestBody")
                .toString())
        .contains("south");
  }

  @Test
  void theCommandLineSetsAPasswordFromItsInput() throws Exception {
    serve("");
    Path input = Files.writeString(folder.resolve("input"), " two wörds\r\n");

    assertThat(
            WeirProcess.finish(
                    new ProcessBuilder(WeirProcess.command("user", "password", "mia", "-w", folder))
                        .redirectInput(input.toFile()))
                .status())
        .isZero();

    logIn("mia", " two wörds").ok();
  }
}
