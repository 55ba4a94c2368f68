package dev.weir.lakehouse.attached;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/// How an outside catalog is reached. It is stored as JSON, and holds no secret.
///
/// @param uri what stands before `/v1`, with no slash at the end
/// @param headers sent with every request to the catalog, such as `Polaris-Realm`
/// @param serverKeysFor the `s3://` prefix under which tables are read with Weir's own keys, for a
///   catalog that vends none
public record Attachment(
    URI uri,
    Optional<String> warehouse,
    Map<String, String> headers,
    Credential credential,
    boolean writable,
    Optional<String> serverKeysFor) {
  public Attachment {
    if (serverKeysFor.isPresent() && credential instanceof Credential.Exchange) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "Weir's own S3 keys would bypass the grants that token exchange applies.")
          .next("Have the catalog vend credentials, or use a service credential.");
    }
    if (credential instanceof Credential.Exchange(Credential.Client client, Optional<String> _)
        && client.isOf(uri)) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "A caller's token is never sent to the catalog, so the catalog cannot be what"
                  + " exchanges it.")
          .next("Give the token endpoint of the OIDC issuer with --token-url.");
    }
  }

  public static Attachment parse(String json) {
    return Json.MAPPER.readValue(json, Attachment.class);
  }

  public String json() {
    return Json.MAPPER.writeValueAsString(this);
  }

  /// Whether the catalog decides for each user, and so nothing may be shared between them.
  public boolean appliesUsersGrants() {
    return credential instanceof Credential.Exchange;
  }
}
