package dev.weir.lakehouse.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.escape.Escaper;
import com.google.common.net.UrlEscapers;
import dev.weir.access.share.SharedObject;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.storage.Storage;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// How an engine reaches a database through the Iceberg REST catalog.
///
/// @param note what an engine cannot do here, and what works instead
@JsonInclude(JsonInclude.Include.NON_NULL)
record CatalogConnection(
    String type,
    String uri,
    String warehouse,
    String oauth2ServerUri,
    String scope,
    String accessDelegation,
    Optional<URI> s3Endpoint,
    String credential,
    String mcpUri,
    @Nullable String note) {

  private static final String LOCAL_NOTE =
      "This database is stored on the disk of Weir's own host, so only an engine on that host can"
          + " open its files. From anywhere else it is read through mcpUri (/mcp) alone, with a"
          + " bearer token from oauth2ServerUri.";

  static CatalogConnection to(Database database, URI server, String credential) {
    String catalog = server + "/iceberg";

    Storage storage = database.storage();
    return new CatalogConnection(
        "iceberg-rest",
        catalog,
        database.id(),
        catalog + "/v1/oauth/tokens",
        "PRINCIPAL_ROLE:ALL",
        "vended-credentials",
        storage.s3Endpoint(),
        credential,
        server + "/mcp",
        storage.location().startsWith("file:") ? LOCAL_NOTE : null);
  }

  /// Where the catalog serves a model's document. Levels are joined by 0x1F, as Iceberg has it.
  String modelUrl(SharedObject model) {
    Escaper escaper = UrlEscapers.urlPathSegmentEscaper();
    return "%s/v1/%s/namespaces/%s/semantic-models/%s"
        .formatted(
            uri,
            warehouse,
            escaper.escape(String.join("\u001F", model.namespace())).replace("+", "%2B"),
            model.name());
  }
}
