package dev.weir.access.audit;

import dev.weir.store.Store;
import dev.weir.tool.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/// The audit trail as the control database holds it.
public record AuditTable(Store store) {
  /// Which records are wanted.
  ///
  /// @param caller a name or an id
  /// @param object any of the things that the call named
  public record Search(
      Instant since,
      Optional<String> caller,
      Optional<String> action,
      Optional<String> object,
      boolean wantsRefusalsOnly,
      int limit) {}

  /// Which records are searched at all.
  ///
  /// @param callerId empty for everybody's
  public record Scope(Optional<String> callerId, List<String> hiddenDoors) {}

  /// The newest first.
  public List<AuditRecord> find(Search search) {
    return find(search, new Scope(Optional.empty(), List.of()));
  }

  public List<AuditRecord> find(Search search, Scope scope) {
    return store.read(
        control ->
            control.list(
                AuditTable::read,
                """
                SELECT * FROM audit WHERE at >= ?1
                  AND (CAST(?2 AS TEXT) IS NULL OR caller_id = ?2 OR lower(caller_name) = lower(?2))
                  AND (CAST(?3 AS TEXT) IS NULL OR action = ?3)
                  AND (CAST(?4 AS TEXT) IS NULL OR replace(objects, ?4, '') <> objects)
                  AND (NOT ?5 OR outcome <> 'ok')
                  AND (CAST(?7 AS TEXT) IS NULL OR caller_id = ?7)
                  AND ?8 NOT LIKE '%"' || door || '"%'
                ORDER BY at DESC, id DESC LIMIT ?6
                """,
                search.since().toEpochMilli(),
                search.caller().orElse(null),
                search.action().orElse(null),
                search
                    .object()
                    .map(name -> ":" + Json.MAPPER.writeValueAsString(name))
                    .orElse(null),
                search.wantsRefusalsOnly(),
                search.limit(),
                scope.callerId().orElse(null),
                Json.MAPPER.writeValueAsString(scope.hiddenDoors())));
  }

  /// Also removes some of the records from before `keptFrom`: more than it adds, but not so many
  /// that other writers wait.
  void add(List<AuditRecord> records, Instant keptFrom) {
    store.writeAside(
        control -> {
          control.updateEach(
"""
INSERT INTO audit (at, caller_id, caller_name, door, action, objects, outcome, row_count, micros)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
""",
              records.stream().map(AuditTable::cells).toList());
          return control.update(
              "DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE at < ? LIMIT ?)",
              keptFrom.toEpochMilli(),
              records.size() + 10_000);
        });
  }

  private static @Nullable Object[] cells(AuditRecord record) {
    return new @Nullable Object[] {
      record.at().toEpochMilli(),
      record.callerId(),
      record.callerName(),
      record.door(),
      record.action(),
      Json.MAPPER.writeValueAsString(record.objects()),
      record.outcome(),
      record.rows().isPresent() ? record.rows().getAsLong() : null,
      record.micros()
    };
  }

  private static AuditRecord read(ResultSet row) throws SQLException {
    return new AuditRecord(
        Instant.ofEpochMilli(row.getLong("at")),
        row.getString("caller_id"),
        row.getString("caller_name"),
        row.getString("door"),
        row.getString("action"),
        Json.MAPPER.readValue(
            row.getString("objects"), new TypeReference<LinkedHashMap<String, String>>() {}),
        row.getString("outcome"),
        row.getObject("row_count") == null
            ? OptionalLong.empty()
            : OptionalLong.of(row.getLong("row_count")),
        row.getLong("micros"));
  }
}
