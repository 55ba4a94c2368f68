package dev.weir.datasets.polars;

import dev.weir.engine.Guard;
import dev.weir.engine.ReadOnlyGuard;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.tool.Spelling;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// A guarded query in DuckDB's own dialect over a project's models.
///
/// @param sql a query that may stand inside brackets
/// @param models those that it reads, as the project spells them
public record ModelSql(Sql sql, Set<String> models) {
  private static final Guard GUARD =
      ReadOnlyGuard.with(
          Set.of(), Set.of("range", "generate_series", "unnest", "json_each", "json_tree"));

  /// Refuses a query that does anything but read the `known` models.
  public static ModelSql check(Session session, String query, Set<String> known)
      throws InterruptedException {
    // What is judged is the very text that will run.
    JsonNode _ = Parsing.tree(session, Parsing.limited(query));
    String text = Parsing.enclosable(session, query);
    Set<String> models = new LinkedHashSet<>();
    try {
      for (List<String> path : GUARD.check(Parsing.tree(session, text)).tables()) {
        models.add(model(path, known));
      }
    } catch (Guard.Violation violation) {
      throw Invalid.query("The query may not use %s.", violation.phrase())
          .next("It can only read the project's models.");
    }
    return new ModelSql(new Sql(text, List.of()), models);
  }

  private static String model(List<String> path, Set<String> known) {
    String name = String.join(".", path);
    return known.stream()
        .filter(model -> path.size() == 1 && Guard.fold(model).equals(Guard.fold(name)))
        .findFirst()
        .orElseThrow(
            () ->
                Invalid.query("There is no model '%s' to query.", name)
                    .suggesting(Spelling.closest(name, known)));
  }
}
