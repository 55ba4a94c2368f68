package dev.weir.http;

import dev.weir.testing.Keycloak;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A site whose issuer is a real Keycloak with the shipped realm.
@Timeout(400)
abstract class KeycloakFixture {
  final Keycloak keycloak = Keycloak.shared();
  @TempDir Path folder;
  Site site;

  @AfterEach
  void close() {
    if (site != null) {
      site.close();
    }
  }

  void serve(Map<String, String> settings) {
    close();
    Map<String, String> all = new HashMap<>(settings);
    all.put("oidc_issuer", keycloak.issuer());
    site = new Site(folder, all);
  }

  TokenHolder signIn(String name) {
    return new TokenHolder(site, keycloak.token(name));
  }
}
