package dev.weir.access.oidc;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;

/// An issuer's discovery document: OpenID Connect's or, if it has none, that of RFC 8414.
record Discovery(URI location, Claims metadata) {
  static Discovery fetch(String issuer) throws InterruptedException {
    URI base = URI.create(issuer.replaceFirst("/$", ""));
    HttpResponse<String> response = get(URI.create(base + "/.well-known/openid-configuration"));
    if (response.statusCode() == 404) {
      response = get(base.resolve("/.well-known/oauth-authorization-server" + base.getRawPath()));
    }
    URI location = response.uri();
    Claims metadata = new Claims(IssuerClient.json(response));
    if (!metadata.text("issuer").equals(Optional.of(issuer))) {
      throw IssuerClient.unavailable(location, "does not call itself what oidc_issuer says");
    }
    return new Discovery(location, metadata);
  }

  private static HttpResponse<String> get(URI location) throws InterruptedException {
    return IssuerClient.send(HttpRequest.newBuilder(location));
  }

  /// `purpose` is for the refusal, should there be no safe address under `name`.
  URI address(String name, String purpose) {
    return metadata
        .text(name)
        .filter(OidcSettings::isSafe)
        .map(URI::create)
        .orElseThrow(
            () -> IssuerClient.unavailable(location, "gives no https address for " + purpose));
  }
}
