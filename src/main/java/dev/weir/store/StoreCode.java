package dev.weir.store;

import dev.weir.tool.Code;

/// Reasons for a refusal that come from the control database.
public enum StoreCode implements Code {
  /// The change may have been stored, so files that it names must stay.
  OUTCOME_UNKNOWN
}
