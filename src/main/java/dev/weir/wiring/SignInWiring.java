package dev.weir.wiring;

import dev.weir.access.Accounts;
import dev.weir.access.oidc.Enrolment;
import dev.weir.access.oidc.IssuerTokens;
import dev.weir.access.oidc.OidcSettings;
import dev.weir.admin.AccountTools;
import dev.weir.config.Settings;
import dev.weir.http.HttpDoor;
import dev.weir.http.HttpSettings;
import dev.weir.http.ServedProject;
import dev.weir.http.SignIn;
import dev.weir.mcp.HttpTransport;
import dev.weir.tool.Caller;
import dev.weir.tool.Tool;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Wires sign-in at an OIDC issuer. Without one, nothing of it is loaded but its settings.
final class SignInWiring {
  private static final Logger LOG = LoggerFactory.getLogger(SignInWiring.class);

  private SignInWiring() {}

  static Optional<IssuerTokens> issuerTokens(Weir weir, InstantSource clock) {
    Settings settings = weir.settings();
    if (settings.get(OidcSettings.ISSUER).isEmpty() && !settings.get(OidcSettings.CREATE_USERS)) {
      return Optional.empty();
    }
    Stream<String> projectPath =
        weir.datasets().stream().map(each -> ServedProject.pathOf(each) + HttpTransport.PATH);
    List<String> paths =
        Stream.concat(Stream.of(HttpTransport.PATH, HttpDoor.ADMIN_PATH), projectPath).toList();
    List<URI> endpoints =
        settings.get(HttpSettings.PUBLIC_URL).stream()
            .flatMap(base -> paths.stream().map(base::resolve))
            .toList();
    IssuerTokens issued = new IssuerTokens(weir.store(), weir.audit(), settings, endpoints, clock);
    issued
        .unknownTeams()
        .forEach(
            team ->
                LOG.warn(
                    "oidc_group_roles names the team '{}', which does not exist. See 'weir team"
                        + " list'.",
                    team));
    return Optional.of(issued);
  }

  /// Weir's own credentials, and then the issuer's tokens.
  static SignIn.Tokens tokens(Settings settings, Accounts accounts, Optional<IssuerTokens> issued) {
    return issued.isEmpty()
        ? accounts::holder
        : new WithIssuer(
            accounts,
            issued.get(),
            new SignIn.Issuer(
                OidcSettings.requireIssuer(settings), settings.get(OidcSettings.SCOPES)));
  }

  /// None unless Weir may manage the issuer's accounts.
  static List<Tool> accountTools(Weir weir) {
    return weir.settings().get(OidcSettings.ACCOUNTS_SECRET).isEmpty()
        ? List.of()
        : new AccountTools(weir.store(), new Enrolment(weir.store(), weir.settings())).tools();
  }

  private record WithIssuer(Accounts accounts, IssuerTokens issued, SignIn.Issuer advertised)
      implements SignIn.Tokens {
    @Override
    public Optional<Caller> holder(String token) {
      return accounts.holder(token).or(() -> issued.holder(token));
    }

    @Override
    public Optional<SignIn.Issuer> issuer() {
      return Optional.of(advertised);
    }
  }
}
