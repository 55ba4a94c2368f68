package dev.weir.http;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/// A site that takes the tokens of a local issuer.
abstract class IssuerFixture {
  @TempDir Path folder;
  LocalIssuer issuer;
  Site site;

  @BeforeEach
  void openIssuer() throws IOException {
    issuer = new LocalIssuer();
  }

  @AfterEach
  void close() {
    if (site != null) {
      site.close();
    }
    issuer.close();
  }

  void serve(Map<String, String> settings) {
    if (site != null) {
      site.close();
    }
    Map<String, String> all = new HashMap<>(settings);
    all.put("oidc_issuer", issuer.url());
    site = new Site(folder, all);
  }

  /// The holder of a good token with these changes.
  TokenHolder holder(String changes, Object... values) {
    return holding(issuer.token(site.now(), changes, values));
  }

  TokenHolder holding(String token) {
    return new TokenHolder(site, token);
  }
}
