package dev.weir.catalog;

import static dev.weir.catalog.CatalogRoute.Need.READ;
import static dev.weir.catalog.CatalogRoute.answering;

import dev.weir.lakehouse.CatalogCode;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.ModelDocuments;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/// Every operation that a signed-in caller can ask for. The only other is [IcebergApi#TOKENS].
public final class CatalogRoutes {
  private static final List<CatalogRoute> ICEBERG =
      Stream.of(NamespaceRoutes.ALL, TableRoutes.ALL, ViewRoutes.ALL)
          .flatMap(List::stream)
          .toList();

  public static final List<CatalogRoute> ALL =
      Stream.concat(
              Stream.of(
                  answering("GET", "/v1/config", READ, CatalogRoutes::configuration),
                  answering(
                      "GET",
                      "/v1/{prefix}/namespaces/{namespace}/semantic-models/{model}",
                      READ,
                      CatalogRoutes::model)),
              ICEBERG.stream())
          .toList();

  private CatalogRoutes() {}

  /// All operations are listed to everyone, so that a client that may not use one is told why.
  private static String configuration(CatalogCall call) {
    ObjectNode configuration = Json.object();
    configuration.putObject("defaults");
    configuration.putObject("overrides").put("prefix", call.catalog().database().id());
    ICEBERG.stream().map(CatalogRoute::endpoint).forEach(configuration.putArray("endpoints")::add);
    return configuration.toString();
  }

  /// In the form of Apache Polaris, which has the model as JSON inside a text.
  private static String model(CatalogCall call) {
    TableName name = call.request().name("model");
    ModelDocuments.Document document =
        call.served()
            .models()
            .read(call.catalog().database(), name.namespace(), name.name())
            .orElseThrow(
                () ->
                    Refusal.of(
                        CatalogCode.NO_SUCH_SEMANTIC_MODEL,
                        "There is no semantic model '%s' that you may see.",
                        name.dotted()));
    ObjectNode reply = Json.object();
    reply
        .putObject("document")
        .put("version", document.specVersion())
        .put("semantic_model", document.model().toString());
    return reply.put("entity-version", Long.toString(document.entityVersion())).toString();
  }
}
