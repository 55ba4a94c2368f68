package dev.weir.access.oidc;

import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Optional;

/// An issuer's discovery document.
record Discovery(URI location, Claims metadata) {
  static Discovery fetch(String issuer) throws InterruptedException {
    URI location = URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration");
    Claims metadata =
        new Claims(IssuerClient.json(IssuerClient.send(HttpRequest.newBuilder(location))));
    if (!metadata.text("issuer").equals(Optional.of(issuer))) {
      throw IssuerClient.unavailable(location, "does not call itself what oidc_issuer says");
    }
    return new Discovery(location, metadata);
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
