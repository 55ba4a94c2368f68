package dev.weir.access.share;

import dev.weir.access.share.SharedObject.Kind;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.type.TypeReference;

/// The shares in the control database at one moment. One that has expired is not there.
///
/// A grant is a foreign key to its object's row, so it follows a rename and ends with a drop.
public record Shares(Transaction control, Instant now) {

  public List<Share> all() {
    return where("true");
  }

  public List<Share> of(String database) {
    return where("database_id = ?", database);
  }

  public Optional<Share> find(String id) {
    return where("id = ?", id).stream().findFirst();
  }

  /// Those to any of the caller's teams, or to the caller as an outside party.
  public List<Share> receivedBy(Caller caller) {
    return switch (caller) {
      case Caller.Owner _ -> where("team_id IS NOT NULL");
      case Caller.User user ->
          where("team_id IN (SELECT team_id FROM memberships WHERE user_id = ?)", user.id());
      case Caller.Outsider outsider -> where("client_id = ?", outsider.id());
      case Caller.Guest _, Caller.Unlinked _ -> List.of();
    };
  }

  /// The objects that a share grants now, under their present names.
  public Set<SharedObject> granted(Share share) {
    return new LinkedHashSet<>(
        control.list(
            row ->
                new SharedObject(
                    Kind.labelled(row.getString(1)),
                    List.of(row.getString(2).split("\\.", -1)),
                    row.getString(3)),
            """
            SELECT kind, namespace, name FROM shared_tables WHERE share_id = ?1
            UNION SELECT 'semantic-model', namespace, name FROM shared_models WHERE share_id = ?1
            ORDER BY 2, 3, 1
            """,
            share.id()));
  }

  /// Adds a share, or changes what may change in one. Its grants stay as they are.
  public void save(Share share) {
    // Its name may be that of one that has expired.
    control.update("DELETE FROM shares WHERE expires_at <= ?", now.toEpochMilli());
    control.update(
        """
        INSERT INTO shares (id, database_id, name, team_id, client_id, description, recipient,
          contact, is_listed, objects, governance, expires_at, created_at, created_by)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET description = excluded.description,
          recipient = excluded.recipient, contact = excluded.contact,
          is_listed = excluded.is_listed, objects = excluded.objects,
          governance = excluded.governance, expires_at = excluded.expires_at
        """,
        share.id(),
        share.database(),
        share.name(),
        share.team().orElse(null),
        share.clientId().orElse(null),
        share.notes().description(),
        share.notes().recipient(),
        share.notes().contact(),
        share.notes().isListed(),
        Json.MAPPER.writeValueAsString(share.objects()),
        share.governance().map(Json.MAPPER::writeValueAsString).orElse(null),
        share.expiresAt().map(Instant::toEpochMilli).orElse(null),
        share.createdAt(),
        share.createdBy());
  }

  /// Grants a saved share's objects, in place of what it granted. Returns those that do not exist.
  public List<SharedObject> grant(Share share) {
    control.update("DELETE FROM shared_tables WHERE share_id = ?", share.id());
    control.update("DELETE FROM shared_models WHERE share_id = ?", share.id());
    List<SharedObject> absent = new ArrayList<>();
    for (SharedObject object : share.objects()) {
      if (grant(share, object) == 0) {
        absent.add(object);
      }
    }
    return absent;
  }

  private int grant(Share share, SharedObject object) {
    return switch (object.kind()) {
      case TABLE, VIEW ->
          control.update(
              """
              INSERT INTO shared_tables
              SELECT ?1, catalog_name, table_namespace, table_name, ?5 FROM iceberg_tables
              WHERE catalog_name = ?2 AND table_namespace = ?3 AND table_name = ?4
                AND lower(coalesce(iceberg_type, 'TABLE')) = ?5
              """,
              share.id(),
              share.database(),
              object.dottedNamespace(),
              object.name(),
              object.kind().toString());
      case SEMANTIC_MODEL ->
          control.update(
              """
              INSERT INTO shared_models SELECT ?, database_id, namespace, name FROM semantic_models
              WHERE database_id = ? AND namespace = ? AND name = ?
              """,
              share.id(),
              share.database(),
              object.dottedNamespace(),
              object.name());
    };
  }

  /// Its grants and the tokens issued for it go too.
  public void delete(Share share) {
    control.update("DELETE FROM shares WHERE id = ?", share.id());
  }

  private List<Share> where(String condition, String... values) {
    return control.list(
        Shares::read,
        "SELECT * FROM shares WHERE (expires_at IS NULL OR expires_at > ?) AND "
            + condition
            + " ORDER BY name, id",
        Stream.concat(Stream.of(now.toEpochMilli()), Stream.of(values)).toArray());
  }

  private static Share read(ResultSet row) throws SQLException {
    return new Share(
        row.getString("id"),
        row.getString("database_id"),
        row.getString("name"),
        Optional.ofNullable(row.getString("team_id")),
        Optional.ofNullable(row.getString("client_id")),
        new Share.Notes(
            row.getString("description"),
            row.getString("recipient"),
            row.getString("contact"),
            row.getBoolean("is_listed")),
        Json.MAPPER.readValue(row.getString("objects"), new TypeReference<List<SharedObject>>() {}),
        Optional.ofNullable(row.getString("governance"))
            .map(json -> Json.MAPPER.readValue(json, Governance.class)),
        row.getObject("expires_at") == null
            ? Optional.empty()
            : Optional.of(Instant.ofEpochMilli(row.getLong("expires_at"))),
        row.getLong("created_at"),
        row.getString("created_by"));
  }
}
