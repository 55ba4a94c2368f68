package dev.weir.catalog;

import dev.weir.access.AccountCode;
import dev.weir.lakehouse.CatalogCode;
import dev.weir.lakehouse.storage.StorageCode;
import dev.weir.store.StoreCode;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import tools.jackson.databind.node.ObjectNode;

/// A refusal in the protocol's error model. Clients go by the status and the type.
record CatalogError(int status, String type, String message) {
  static CatalogError of(Refusal refusal) {
    String message = refusal.getMessage();
    return switch (refusal.code()) {
      case CommonCode.INVALID_ARGUMENT -> new CatalogError(400, "BadRequestException", message);
      case AccountCode.INVALID_AUTHORIZATION_TOKEN ->
          new CatalogError(401, "NotAuthorizedException", message);
      case CommonCode.FORBIDDEN -> new CatalogError(403, "ForbiddenException", message);
      // Both come from opening the database, which is unknown or being deleted.
      case CommonCode.NOT_FOUND, CommonCode.CONFLICT ->
          new CatalogError(404, "NoSuchWarehouseException", message);
      case CatalogCode.NO_SUCH_NAMESPACE ->
          new CatalogError(404, "NoSuchNamespaceException", message);
      case CatalogCode.NO_SUCH_TABLE -> new CatalogError(404, "NoSuchTableException", message);
      case CatalogCode.NO_SUCH_VIEW -> new CatalogError(404, "NoSuchViewException", message);
      case CatalogCode.NO_SUCH_SEMANTIC_MODEL ->
          new CatalogError(404, "NoSuchSemanticModelException", message);
      case CommonCode.UNSUPPORTED ->
          new CatalogError(406, "UnsupportedOperationException", message);
      case CatalogCode.ALREADY_EXISTS -> new CatalogError(409, "AlreadyExistsException", message);
      case CatalogCode.NAMESPACE_NOT_EMPTY ->
          new CatalogError(409, "NamespaceNotEmptyException", message);
      case CatalogCode.COMMIT_FAILED -> new CatalogError(409, "CommitFailedException", message);
      case CommonCode.TOO_LARGE -> new CatalogError(413, "BadRequestException", message);
      case CatalogCode.CONTRADICTORY_PROPERTIES ->
          new CatalogError(422, "UnprocessableEntityException", message);
      // Clients up to Iceberg 1.9 take a 503 for a commit that failed, and delete its files. Work
      // that a shutdown cancels may have reached its end.
      case StoreCode.OUTCOME_UNKNOWN, CommonCode.CANCELLED ->
          new CatalogError(500, "CommitStateUnknownException", message);
      case CommonCode.BUSY, StorageCode.STORAGE_UNAVAILABLE, AccountCode.ISSUER_UNAVAILABLE ->
          new CatalogError(503, "ServiceUnavailableException", message);
      case CommonCode.TIMEOUT -> new CatalogError(504, "ServiceUnavailableException", message);
      default -> new CatalogError(500, "InternalServerError", message);
    };
  }

  String json() {
    ObjectNode reply = Json.object();
    reply.putObject("error").put("message", message).put("type", type).put("code", status);
    return reply.toString();
  }
}
