package dev.weir.access;

import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Tool;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// The one place that says what a caller may do. Nothing is remembered between calls.
public final class Rights {
  private final Store store;

  public Rights(Store store) {
    this.store = store;
  }

  /// The caller's teams, by name. The workspace's owner administers them all.
  public List<Membership> teams(Caller caller) {
    Transaction.RowReader<Membership> membership =
        row -> new Membership(row.getString(1), row.getString(2), Role.labelled(row.getString(3)));
    return store.read(
        database ->
            switch (caller) {
              case Caller.Owner _ ->
                  database.list(membership, "SELECT id, name, 'admin' FROM teams ORDER BY name");
              case Caller.Guest _ -> List.of();
              case Caller.User user ->
                  database.list(
                      membership,
                      "SELECT id, name, role FROM teams JOIN memberships ON team_id = id WHERE"
                          + " user_id = ? ORDER BY name",
                      user.id());
            });
  }

  /// Empty for a team that the caller is not in, just as for one that does not exist.
  public Optional<Membership> membership(Caller caller, String team) {
    return teams(caller).stream().filter(membership -> membership.id().equals(team)).findFirst();
  }

  /// False once a user has been removed.
  public boolean exists(Caller caller) {
    return caller instanceof Caller.Owner
        || store
            .read(
                database ->
                    database.first(
                        row -> row.getString(1), "SELECT id FROM users WHERE id = ?", caller.id()))
            .isPresent();
  }

  /// Empty for a guest, and for a user who has been removed.
  public Optional<Profile> profile(Caller caller) {
    return switch (caller) {
      case Caller.Owner _ -> Optional.of(new Profile(AccessLevel.ADMIN, Json.object()));
      case Caller.Guest _ -> Optional.empty();
      case Caller.User user ->
          store.read(
              database ->
                  database.first(
                      row -> Profile.stored(row.getString(1), row.getString(2)),
                      "SELECT access_level, custom_fields FROM users WHERE id = ?",
                      user.id()));
    };
  }

  /// Whether the caller administers Weir itself, and so its users.
  public boolean isPlatformAdmin(Caller caller) {
    return caller instanceof Caller.Owner
        || store
            .read(
                database ->
                    database.first(
                        row -> row.getString(1),
                        "SELECT id FROM users WHERE id = ? AND is_platform_admin",
                        caller.id()))
            .isPresent();
  }

  /// Which tools the caller's roles can use in any team.
  public Predicate<Tool> usableTools(Caller caller) {
    List<Membership> teams = teams(caller);
    Predicate<Role> holds = needed -> teams.stream().anyMatch(team -> team.role().includes(needed));
    return tool ->
        switch (tool.toolset()) {
          case CATALOG, DATASETS, GRIDS, SCRATCH -> true;
          case SEMANTIC -> holds.test(tool.effect().isReadOnly() ? Role.READER : Role.WRITER);
          case MANAGE -> holds.test(Role.ADMIN);
        };
  }
}
