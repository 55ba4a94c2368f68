package dev.weir.datasets.models;

import dev.weir.engine.Sql;
import dev.weir.tool.Caller;
import java.nio.file.Path;
import java.util.List;

/// The lakehouse, as far as sources read it. A database goes by its name or its id.
public interface LakeTables {
  /// A table at one snapshot.
  ///
  /// @param version differs whenever the rows could
  record Scan(String databaseId, Sql select, List<Path> folders, String version) {}

  /// On the authority of the project's author.
  Scan scan(String database, String table);

  String databaseId(String database);

  boolean mayRead(Caller caller, String databaseId);
}
