package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.Sql;
import dev.weir.tool.Refusal;

/// What DuckDB knows each model as. The built data is attached as `vdl` and a DuckDB connection as
/// `db_NAME`, as in Squirrels, whose projects sometimes spell those out.
final class Relations {
  static final String BUILT = "vdl";

  private Relations() {}

  static Sql inCall(Model model) {
    return switch (model) {
      case Model.Seed _, Model.Dbview _, Model.Federate _ -> Sql.name(model.name());
      case Model.Source source when !source.isLoaded() -> atOrigin(source);
      case Model.Source _, Model.Build _ -> built(model.name());
    };
  }

  /// A build reads its own copy of the seeds, so that all built data is of one moment.
  static Sql inBuild(Model model) {
    return model instanceof Model.Seed ? built(model.name()) : inCall(model);
  }

  static Sql built(String name) {
    return Sql.of(BUILT + ".%s", Sql.name(name));
  }

  static Sql inMemory(String name) {
    return Sql.of("memory.main.%s", Sql.name(name));
  }

  static Sql atOrigin(Model.Source source) {
    return switch (source.origin()) {
      case Model.Origin.Lake _ -> inMemory(source.name());
      case Model.Origin.Connected(Database.DuckFile file) ->
          Sql.of("%s.%s", Sql.name(file.catalog()), Sql.of(source.table()));
      case Model.Origin.Connected _ ->
          throw Refusal.of(DatasetCode.INVALID_PROJECT, "%s", notQueryable(source));
    };
  }

  static String notQueryable(Model.Source source) {
    return "DuckDB cannot read the source '%s'. Give it 'load_to_vdl: true', or read it in a dbview."
        .formatted(source.name());
  }

  /// The line break ends a comment that the query may end in.
  static Sql subquery(Sql query) {
    return Sql.of("(%s\n)", query);
  }
}
