package dev.weir.semantic;

import static dev.weir.tool.CommonCode.CONFLICT;
import static dev.weir.tool.CommonCode.NOT_FOUND;

import dev.weir.lakehouse.Namespace;
import dev.weir.store.Ids;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;

/// The published documents, in the control database.
final class ModelStore {
  private static final String WHERE = " WHERE database_id = ? AND namespace = ? AND name = ?";

  /// `revision` names one document for good, while `entityVersion` starts again after a delete.
  record Version(long entityVersion, String revision) {}

  record Stored(Version version, String document) {}

  private final Store store;

  ModelStore(Store store) {
    this.store = store;
  }

  List<String> names(String database, Namespace namespace) {
    return store.read(
        control ->
            control.list(
                row -> row.getString(1),
                "SELECT name FROM semantic_models WHERE database_id = ? AND namespace = ? ORDER BY"
                    + " name",
                database,
                namespace.dotted()));
  }

  Optional<Version> version(ModelId id) {
    return store.read(control -> version(control, id));
  }

  Optional<Stored> read(ModelId id) {
    return store.read(
        control ->
            control.first(
                row -> new Stored(new Version(row.getLong(1), row.getString(2)), row.getString(3)),
                "SELECT entity_version, revision, document FROM semantic_models" + WHERE,
                key(id)));
  }

  /// Stores a document if the model is at the version that its author last saw, and returns the new
  /// version.
  long save(ModelId id, String document, Optional<Long> seen) {
    return store.write(
        control -> {
          Optional<Long> current = version(control, id).map(Version::entityVersion);
          if (current.isEmpty() && seen.isPresent()) {
            throw Refusal.of(NOT_FOUND, "There is no model '%s' to replace.", id.name())
                .next("Leave out entity_version to create it.");
          }
          if (!current.equals(seen)) {
            throw Refusal.of(
                    CONFLICT, "Model '%s' exists, at version %d.", id.name(), current.orElseThrow())
                .next(
                    "Read it with describe_semantic_model, and pass its entityVersion as"
                        + " entity_version to replace it.");
          }
          long next = current.orElse(0L) + 1;
          // The row stays, as shares refer to it.
          control.update(
"""
INSERT INTO semantic_models VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (database_id, namespace, name) DO UPDATE SET entity_version = excluded.entity_version,
  revision = excluded.revision, document = excluded.document
""",
              id.database(),
              id.namespace().dotted(),
              id.name(),
              next,
              Ids.next("rev"),
              document);
          return next;
        });
  }

  boolean delete(ModelId id) {
    return store.write(
        control -> control.update("DELETE FROM semantic_models" + WHERE, key(id)) > 0);
  }

  private static Optional<Version> version(Transaction control, ModelId id) {
    return control.first(
        row -> new Version(row.getLong(1), row.getString(2)),
        "SELECT entity_version, revision FROM semantic_models" + WHERE,
        key(id));
  }

  private static Object[] key(ModelId id) {
    return new Object[] {id.database(), id.namespace().dotted(), id.name()};
  }
}
