package dev.weir.lakehouse;

import dev.weir.store.Transaction;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// One database's entries, in the tables and with the meanings of Iceberg's `JdbcCatalog`. Reading
/// them directly costs one prepared statement, and lets a load commit its database, namespace and
/// table in one transaction.
record Catalog(Transaction control, String database) {
  /// The property by which a namespace exists when it has no other.
  static final String MARK = "exists";

  enum Kind {
    TABLE,
    VIEW;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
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

  /// The metadata locations that hold this text, in any case.
  List<String> metadataLocationsWith(String text) {
    return control.list(
        row -> row.getString(1),
        "SELECT metadata_location FROM iceberg_tables WHERE catalog_name = ? AND"
            + " replace(lower(metadata_location), lower(?), '') <> lower(metadata_location)",
        database,
        text);
  }

  /// A namespace exists while it, or one below it, has an entry or a property.
  boolean hasNamespace(Namespace namespace) {
    return namespaces().stream().anyMatch(namespace::contains);
  }

  /// Whether a namespace holds a table, a view, a semantic model or another namespace.
  boolean holdsAnything(Namespace namespace) {
    return namespaces().stream()
            .anyMatch(
                levels -> levels.size() > namespace.levels().size() && namespace.contains(levels))
        || control
            .first(
                _ -> true,
                """
                SELECT 1 FROM iceberg_tables WHERE catalog_name = ?1 AND table_namespace = ?2
                UNION ALL SELECT 1 FROM semantic_models WHERE database_id = ?1 AND namespace = ?2
                LIMIT 1
                """,
                database,
                namespace.dotted())
            .isPresent();
  }

  Map<String, String> properties(Namespace namespace) {
    Map<String, String> properties = new TreeMap<>();
    control
        .list(
            row -> Map.entry(row.getString(1), row.getString(2)),
            "SELECT property_key, property_value FROM iceberg_namespace_properties WHERE"
                + " catalog_name = ? AND namespace = ? AND property_key <> ?",
            database,
            namespace.dotted(),
            MARK)
        .forEach(property -> properties.put(property.getKey(), property.getValue()));
    return properties;
  }

  void setProperty(Namespace namespace, String key, String value) {
    control.update(
"""
INSERT INTO iceberg_namespace_properties VALUES (?, ?, ?, ?)
ON CONFLICT (catalog_name, namespace, property_key)
DO UPDATE SET property_value = excluded.property_value
""",
        database,
        namespace.dotted(),
        key,
        value);
  }

  void removeProperty(Namespace namespace, String key) {
    control.update(
        "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ? AND"
            + " property_key = ?",
        database,
        namespace.dotted(),
        key);
  }

  /// Makes a namespace stay when it is empty.
  void keep(Namespace namespace) {
    setProperty(namespace, MARK, "true");
  }

  void removeNamespace(Namespace namespace) {
    control.update(
        "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
        database,
        namespace.dotted());
  }

  /// Shares refer to the row, and follow it.
  void rename(TableName from, TableName to) {
    keep(to.namespace());
    control.update(
        "UPDATE iceberg_tables SET table_namespace = ?, table_name = ? WHERE catalog_name = ? AND"
            + " table_namespace = ? AND table_name = ?",
        to.namespace().dotted(),
        to.name(),
        database,
        from.namespace().dotted(),
        from.name());
  }

  /// Shares lose the entry with its row.
  void remove(TableName name) {
    control.update(
        "DELETE FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ? AND table_name ="
            + " ?",
        database,
        name.namespace().dotted(),
        name.name());
  }

  /// Makes the table, and its namespace if need be, or moves it to its next state.
  void point(TableName name, String metadataLocation) {
    point(Kind.TABLE, name, metadataLocation);
  }

  void point(Kind kind, TableName name, String metadataLocation) {
    keep(name.namespace());
    control.update(
        """
        INSERT INTO iceberg_tables VALUES (?, ?, ?, ?, NULL, ?)
        ON CONFLICT (catalog_name, table_namespace, table_name)
        DO UPDATE SET previous_metadata_location = iceberg_tables.metadata_location,
          metadata_location = excluded.metadata_location
        """,
        database,
        name.namespace().dotted(),
        name.name(),
        metadataLocation,
        kind.name());
  }
}
