package dev.weir.lakehouse.attached;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.net.URI;
import java.util.Optional;

/// How Weir comes by the bearer token that a catalog wants.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "none", value = Credential.None.class),
  @JsonSubTypes.Type(name = "token", value = Credential.Fixed.class),
  @JsonSubTypes.Type(name = "client", value = Credential.Client.class),
  @JsonSubTypes.Type(name = "exchange", value = Credential.Exchange.class)
})
public sealed interface Credential {
  /// The catalog wants none.
  record None() implements Credential {}

  /// The operator supplies the token itself.
  record Fixed(Secret token) implements Credential {}

  /// OAuth's client credentials, by RFC 6749.
  record Client(URI tokenUrl, String id, Secret secret, Optional<String> scope)
      implements Credential {
    /// Whether the catalog issues its own tokens, as Polaris can.
    boolean isOf(URI catalog) {
      return tokenUrl.toString().equals(catalog + "/v1/oauth/tokens");
    }
  }

  /// The client has the issuer exchange each caller's token, by RFC 8693.
  record Exchange(Client client, Optional<String> audience) implements Credential {}
}
