package dev.weir.lakehouse;

import dev.weir.store.Transaction;
import java.util.List;
import java.util.Optional;

/// One database's entries, in the tables and with the meanings of Iceberg's `JdbcCatalog`. Reading
/// them directly costs one prepared statement, and lets a load commit its database, namespace and
/// table in one transaction.
record Catalog(Transaction control, String database) {
  enum Kind {
    TABLE,
    VIEW
  }

  Optional<String> metadataLocation(Kind kind, TableName name) {
    return control.first(
        row -> row.getString(1),
        """
        SELECT metadata_location FROM iceberg_tables
        WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?
          AND coalesce(iceberg_type, 'TABLE') = ?
        """,
        database,
        name.namespace().dotted(),
        name.name(),
        kind.name());
  }

  List<TableName> list(Kind kind, Namespace namespace) {
    return control.list(
        row -> new TableName(namespace, row.getString(1)),
        """
        SELECT table_name FROM iceberg_tables
        WHERE catalog_name = ? AND table_namespace = ? AND coalesce(iceberg_type, 'TABLE') = ?
        ORDER BY table_name
        """,
        database,
        namespace.dotted(),
        kind.name());
  }

  /// The levels of each namespace that has an entry or a property. Those above them exist too.
  List<List<String>> namespaces() {
    return control.list(
        row -> List.of(row.getString(1).split("\\.", -1)),
        """
        SELECT table_namespace FROM iceberg_tables WHERE catalog_name = ?1 AND table_namespace <> ''
        UNION SELECT namespace FROM iceberg_namespace_properties WHERE catalog_name = ?1
        """,
        database);
  }

  /// Makes the table, and its namespace if need be, or moves it to its next state.
  void point(TableName name, String metadataLocation) {
    control.update(
        "INSERT OR IGNORE INTO iceberg_namespace_properties VALUES (?, ?, 'exists', 'true')",
        database,
        name.namespace().dotted());
    control.update(
        """
        INSERT INTO iceberg_tables VALUES (?, ?, ?, ?, NULL, 'TABLE')
        ON CONFLICT DO UPDATE SET previous_metadata_location = metadata_location,
          metadata_location = excluded.metadata_location
        """,
        database,
        name.namespace().dotted(),
        name.name(),
        metadataLocation);
  }
}
