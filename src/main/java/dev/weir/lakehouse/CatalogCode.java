package dev.weir.lakehouse;

import dev.weir.tool.Code;

/// The reasons for a refusal that Iceberg's clients tell apart.
public enum CatalogCode implements Code {
  NO_SUCH_NAMESPACE,
  NO_SUCH_TABLE,
  NO_SUCH_VIEW,
  NO_SUCH_SEMANTIC_MODEL,
  ALREADY_EXISTS,
  NAMESPACE_NOT_EMPTY,
  /// The change was made for an earlier state. Nothing was stored, and the client may try again.
  COMMIT_FAILED,
  CONTRADICTORY_PROPERTIES
}
