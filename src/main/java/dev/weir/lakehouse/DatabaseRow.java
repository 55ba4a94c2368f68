package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.CONFLICT;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.store.Names;
import dev.weir.store.Transaction;
import dev.weir.tool.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// A row of the control database's `databases`.
///
/// @param location where on S3 its files are
/// @param attachment how its outside catalog is reached, as JSON
public record DatabaseRow(
    String id,
    String team,
    String name,
    Environment environment,
    String description,
    String status,
    long createdAt,
    Optional<String> location,
    Optional<String> attachment) {
  static final String READY = "ready";
  static final String DELETING = "deleting";
  private static final String SELECT =
      "SELECT id, team_id, name, environment, description, status, created_at, location, attachment"
          + " FROM databases ";

  public static Optional<DatabaseRow> find(Transaction control, String id) {
    return control.first(DatabaseRow::read, SELECT + "WHERE id = ?", id);
  }

  public static List<DatabaseRow> all(Transaction control) {
    return control.list(DatabaseRow::read, SELECT + "ORDER BY name, environment, id");
  }

  static List<DatabaseRow> ofTeam(Transaction control, String team) {
    return control.list(
        DatabaseRow::read, SELECT + "WHERE team_id = ? ORDER BY name, environment", team);
  }

  @CanIgnoreReturnValue
  DatabaseRow insert(Transaction control) {
    requireFree(control, team, name);
    control.update(
        "INSERT INTO databases (id, team_id, name, environment, description, status, created_at,"
            + " location, attachment) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        team,
        name,
        environment.label(),
        description,
        status,
        createdAt,
        location.orElse(null),
        attachment.orElse(null));
    return this;
  }

  DatabaseRow attachedAs(String json) {
    return new DatabaseRow(
        id,
        team,
        name,
        environment,
        description,
        status,
        createdAt,
        Optional.empty(),
        Optional.of(json));
  }

  boolean isAttached() {
    return attachment.isPresent();
  }

  DatabaseRow rename(Transaction control, String newName) {
    requireFree(control, team, newName);
    control.update("UPDATE databases SET name = ? WHERE id = ?", newName, id);
    return find(control, id).orElseThrow();
  }

  DatabaseRow moveTo(Transaction control, String newTeam) {
    requireFree(control, newTeam, name);
    control.update("UPDATE databases SET team_id = ? WHERE id = ?", newTeam, id);
    return find(control, id).orElseThrow();
  }

  @CanIgnoreReturnValue
  public DatabaseRow ready() {
    if (!status.equals(READY)) {
      throw Refusal.of(CONFLICT, "Database '%s' is being deleted, and serves nothing.", name)
          .next("A team administrator can call delete_database again to finish.");
    }
    return this;
  }

  private void requireFree(Transaction control, String owner, String wanted) {
    Names.check("database", wanted);
    if (ofTeam(control, owner).stream()
        .anyMatch(
            other ->
                other.name.equals(wanted)
                    && other.environment == environment
                    && !other.id.equals(id))) {
      throw Refusal.of(
              CONFLICT,
              "This team already has a database '%s' in the environment %s.",
              wanted,
              environment.label())
          .next("Choose another name.");
    }
  }

  private static DatabaseRow read(ResultSet row) throws SQLException {
    return new DatabaseRow(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        Environment.valueOf(row.getString(4).toUpperCase(Locale.ROOT)),
        row.getString(5),
        row.getString(6),
        row.getLong(7),
        Optional.ofNullable(row.getString(8)),
        Optional.ofNullable(row.getString(9)));
  }
}
