package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.template.Template;
import dev.weir.table.Table;
import java.util.List;
import java.util.Optional;

/// One model, as its files declare it.
sealed interface Model {
  Declaration declared();

  ModelKind kind();

  default String name() {
    return declared().name();
  }

  record Seed(Declaration declared, Table rows) implements Model {
    @Override
    public ModelKind kind() {
      return ModelKind.SEED;
    }
  }

  /// A table that lies elsewhere.
  ///
  /// @param table as its database spells it
  /// @param isLoaded whether a build copies it
  record Source(
      Declaration declared, Origin origin, String table, boolean isLoaded, Updates updates)
      implements Model {
    @Override
    public ModelKind kind() {
      return ModelKind.SOURCE;
    }

    boolean isQueryable() {
      return isLoaded || !(origin instanceof Origin.Connected(Database.Outside _));
    }
  }

  /// Where a source's table is.
  sealed interface Origin {
    record Connected(Database database) implements Origin {}

    record Lake(String database) implements Origin {}
  }

  /// How a loaded source goes on from the last build.
  ///
  /// @param overwriteFrom the value of the increasing column from which all rows are read again
  record Updates(
      List<String> primaryKey,
      Optional<String> increasingColumn,
      boolean isStrictlyIncreasing,
      Optional<String> overwriteFrom,
      boolean keepsDeletedRows) {}

  /// A model with SQL of its own.
  sealed interface Query extends Model {
    Template template();
  }

  record Build(Declaration declared, Template template, Materialization materialization)
      implements Query {
    @Override
    public ModelKind kind() {
      return ModelKind.BUILD;
    }
  }

  enum Materialization {
    VIEW,
    TABLE
  }

  /// A query on one connection.

  record Dbview(Declaration declared, Template template, Database database, boolean translates)
      implements Query {
    @Override
    public ModelKind kind() {
      return ModelKind.DBVIEW;
    }
  }

  record Federate(Declaration declared, Template template, boolean isEager) implements Query {
    @Override
    public ModelKind kind() {
      return ModelKind.FEDERATE;
    }
  }
}
