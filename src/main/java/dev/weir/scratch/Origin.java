package dev.weir.scratch;

import java.util.List;
import java.util.Map;
import java.util.Set;

/// Where a scratch table came from.
///
/// @param tool the tool that makes it again, once it has expired
/// @param notAdditive the columns whose sum or average over rows means nothing
/// @param units by column, for those that have one
public record Origin(
    String tool, Set<Grant> grants, Set<String> notAdditive, Map<String, String> units) {
  public Origin {
    grants = Set.copyOf(grants);
    notAdditive = Set.copyOf(notAdditive);
    units = Map.copyOf(units);
  }

  public Origin(String tool, Set<Grant> grants, Set<String> notAdditive) {
    this(tool, grants, notAdditive, Map.of());
  }

  public static Origin of(String tool, Grant... grants) {
    return new Origin(tool, Set.copyOf(List.of(grants)), Set.of());
  }

  public Origin withNotAdditive(Set<String> columns) {
    return new Origin(tool, grants, columns, units);
  }

  public Origin withUnits(Map<String, String> byColumn) {
    return new Origin(tool, grants, notAdditive, byColumn);
  }

  boolean isStillGranted() {
    return grants.stream().allMatch(Grant::holds);
  }
}
