package dev.weir.lakehouse.attached;

import dev.weir.tool.Code;

/// Reasons for a refusal that concern an attached catalog.
enum CatalogCode implements Code {
  /// It, or the issuer of its tokens, did not answer as it should. Trying again may help.
  CATALOG_UNAVAILABLE,
  /// It refused Weir or the caller, or no token could be had.
  CATALOG_DENIED
}
