package dev.weir.lakehouse.storage;

import dev.weir.tool.Code;

/// Reasons for a refusal that concern where data is kept.
public enum StorageCode implements Code {
  /// The server did not answer, or said that it failed. Trying again may help.
  STORAGE_UNAVAILABLE,
  /// The server refused Weir's credentials. An operator has to act.
  STORAGE_DENIED
}
