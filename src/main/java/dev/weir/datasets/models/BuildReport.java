package dev.weir.datasets.models;

import java.util.List;
import java.util.OptionalLong;

/// What a build made, in its order.
public record BuildReport(List<Built> models) {
  /// One model.
  ///
  /// @param rows empty for a view
  /// @param newRows present for a source that went on from the last build
  public record Built(String name, ModelKind kind, OptionalLong rows, OptionalLong newRows) {}
}
