package dev.weir.scratch;

import java.util.List;
import java.util.Set;

/// Where a scratch table came from.
///
/// @param tool the tool that makes it again, once it has expired
/// @param notAdditive the columns whose sum or average over rows means nothing
public record Origin(String tool, Set<Grant> grants, Set<String> notAdditive) {
  public Origin {
    grants = Set.copyOf(grants);
    notAdditive = Set.copyOf(notAdditive);
  }

  public static Origin of(String tool, Grant... grants) {
    return new Origin(tool, Set.copyOf(List.of(grants)), Set.of());
  }

  public Origin withNotAdditive(Set<String> columns) {
    return new Origin(tool, grants, columns);
  }

  boolean isStillGranted() {
    return grants.stream().allMatch(Grant::holds);
  }
}
