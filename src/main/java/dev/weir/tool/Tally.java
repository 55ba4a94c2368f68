package dev.weir.tool;

import java.util.OptionalLong;

/// What a call has given out, for its record in the audit trail.
public final class Tally {
  private volatile OptionalLong rows = OptionalLong.empty();

  public void gave(long rowCount) {
    rows = OptionalLong.of(rowCount);
  }

  /// Empty for a call whose answer has no rows.
  public OptionalLong rows() {
    return rows;
  }
}
