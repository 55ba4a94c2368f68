package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.models.dialect.QueryText;
import dev.weir.engine.Sql;
import java.util.List;
import java.util.Optional;

/// A query with its template filled in.
///
/// @param uses the models that must be there when it runs
/// @param connection where it runs, unless that is among the project's own tables
/// @param isTable whether its rows are worked out once, ahead of whatever reads them
record Rendered(
    String name,
    QueryText query,
    List<Model> uses,
    Optional<Database> connection,
    boolean isTable) {
  /// A DuckDB query that names these models bare, without `ref`.
  static Rendered overModels(String name, Sql sql, List<Model> models) {
    List<Sql> aliases =
        models.stream()
            .filter(model -> model instanceof Model.Source || model instanceof Model.Build)
            .map(
                model ->
                    Sql.of(
                        "%s AS NOT MATERIALIZED (FROM %s)",
                        Sql.name(model.name()), Relations.inCall(model)))
            .toList();
    Sql query =
        aliases.isEmpty()
            ? sql
            : Sql.of("WITH %s FROM %s", Sql.join(", ", aliases), Relations.subquery(sql));
    return new Rendered(name, QueryText.verbatim(query), models, Optional.empty(), true);
  }
}
