package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.models.dialect.QueryText;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.Sql;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.List;
import java.util.Optional;

/// The query behind a parameter's data source.
final class DataSourceQuery {
  private DataSourceQuery() {}

  static Rendered of(
      ModelSet set, String name, DataOrigin origin, Optional<String> connection, String sql) {
    return switch (origin) {
      case CONNECTION -> onConnection(set, name, connection.orElse(set.defaultConnection()), sql);
      case SEEDS -> overModels(name, sql, set.all(Model.Seed.class));
      case VDL ->
          overModels(
              name, sql, set.byName().values().stream().filter(DataSourceQuery::isStatic).toList());
    };
  }

  private static QueryText oneQuery(String sql, Dialect dialect) {
    QueryText query = QueryText.of(sql, dialect, QueryText.NO_MARK);
    if (!query.isOneStatement()) {
      throw Refusal.of(
          DatasetCode.INVALID_PROJECT, "A table_or_query must be one table or one query.");
    }
    return query;
  }

  private static Rendered onConnection(ModelSet set, String name, String connection, String sql) {
    Database database = set.databases().get(connection);
    if (database == null) {
      throw Refusal.of(
              DatasetCode.INVALID_PROJECT, "squirrels.yml has no connection '%s'.", connection)
          .suggesting(Spelling.closest(connection, set.databases().keySet()));
    }
    return new Rendered(
        name, oneQuery(sql, database.dialect()), List.of(), Optional.of(database), true);
  }

  private static Rendered overModels(String name, String sql, List<? extends Model> models) {
    QueryText query = oneQuery(sql, Dialect.DUCKDB);
    return Rendered.overModels(
        name,
        Sql.of(query.text()),
        models.stream()
            .filter(model -> query.mentions(model.name()))
            .map(Model.class::cast)
            .toList());
  }

  private static boolean isStatic(Model model) {
    return switch (model) {
      case Model.Seed _, Model.Build _ -> true;
      case Model.Source source -> source.isQueryable();
      case Model.Dbview _, Model.Federate _ -> false;
    };
  }
}
