package dev.weir.lakehouse.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.access.ShareSecrets;
import dev.weir.access.share.Share;
import dev.weir.access.share.SharedObject;
import dev.weir.access.share.Shares;
import dev.weir.lakehouse.Database;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the outside party of a share needs to reach it.
record OutsideAccess(Credentials credentials, ShareConnection connection) {
  /// The secret is shown this once.
  record Credentials(String clientId, String clientSecret) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Identifier(SharedObject.Kind kind, String identifier, @Nullable String url) {}

  record ShareConnection(
      @JsonUnwrapped CatalogConnection connection, List<Identifier> identifiers) {}

  /// Gives the share a new secret, which ends the old one.
  static OutsideAccess renew(Shares shares, Database database, Share share, URI server) {
    Credentials credentials =
        new Credentials(
            share.clientId().orElseThrow(), ShareSecrets.rotate(shares.control(), share));
    CatalogConnection connection =
        CatalogConnection.to(
            database, server, credentials.clientId() + ":" + credentials.clientSecret());
    List<Identifier> identifiers =
        shares.granted(share).stream()
            .map(
                object ->
                    new Identifier(
                        object.kind(),
                        object.dotted(),
                        object.kind() == SharedObject.Kind.SEMANTIC_MODEL
                                && share.governance().isEmpty()
                            ? connection.modelUrl(object)
                            : null))
            .toList();
    return new OutsideAccess(credentials, new ShareConnection(connection, identifiers));
  }
}
