package dev.weir.scratch;

/// A right under which a scratch table was made. The table, and all that derives from it, ends with
/// the right. Make it a record, so that equal grants are checked once.
@FunctionalInterface
public interface Grant {
  /// Read anew on each use of the table.
  boolean holds();
}
