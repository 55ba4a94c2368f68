package dev.weir.scratch;

import dev.weir.engine.Sql;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// A query that has passed the guard, with what it reads.
record Query(
    String sql,
    JsonNode tree,
    Set<String> tables,
    Set<String> variables,
    Set<String> functions,
    boolean makesRows) {
  /// Its text, for use inside a statement. The line breaks keep a comment from swallowing what
  /// follows.
  Sql nested() {
    return new Sql("(\n" + sql + "\n)", List.of());
  }
}
