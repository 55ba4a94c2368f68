package dev.weir.access.share;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/// The terms of a share that gives a model's answers, and none of its rows.
///
/// @param dimensions the fields, as `DATASET.field`, by which the recipient may group and filter
/// @param rowFilters filters as a question has them, which hold for every row that is read
public record Governance(List<String> dimensions, List<ObjectNode> rowFilters) {
  public Governance {
    dimensions = List.copyOf(dimensions);
    rowFilters = List.copyOf(rowFilters);
  }
}
