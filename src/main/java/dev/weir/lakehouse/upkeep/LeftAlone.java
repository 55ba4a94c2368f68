package dev.weir.lakehouse.upkeep;

/// Ends a step that would not be safe for this table. Nothing is wrong with the table.
final class LeftAlone extends RuntimeException {
  private static final long serialVersionUID = 1;

  LeftAlone(String reason) {
    super(reason, null, false, false);
  }
}
