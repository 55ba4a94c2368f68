package dev.weir.scratch;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// What other toolsets add to `run_sql`.
public record SqlAdditions(List<TableSource> sources, List<SqlFunctions> functions) {
  public static final SqlAdditions NONE = new SqlAdditions(List.of(), List.of());

  Set<String> functionNames() {
    return functions.stream().flatMap(group -> group.names().stream()).collect(Collectors.toSet());
  }
}
