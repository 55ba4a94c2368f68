package dev.weir.access;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.store.Ids;
import dev.weir.store.Names;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.List;

/// The people and services that may sign in over HTTP.
public final class Users {
  /// A user to be, who will have `role` in the default team.
  public record NewUser(String name, Role role, AccessLevel accessLevel, boolean isPlatformAdmin) {}

  public record Account(Caller.User user, String accessLevel, boolean isPlatformAdmin) {}

  private final Store store;

  public Users(Store store) {
    this.store = store;
  }

  @CanIgnoreReturnValue
  public Caller.User add(NewUser user) {
    Names.check("user", user.name());
    String id = Ids.next("portal");
    return store.write(
        database -> {
          int added =
              database.update(
                  "INSERT INTO users (id, name, access_level, is_platform_admin, created_at) VALUES"
                      + " (?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING",
                  id,
                  user.name(),
                  user.accessLevel().label(),
                  user.isPlatformAdmin(),
                  System.currentTimeMillis());
          if (added == 0) {
            throw Refusal.of(CommonCode.CONFLICT, "There is a user '%s' already.", user.name())
                .next(
                    "Choose another name, or give that user a key with 'weir key create %s'.",
                    user.name());
          }
          database.update(
              "INSERT INTO memberships (user_id, team_id, role) VALUES (?, ?, ?)",
              id,
              Membership.DEFAULT_TEAM,
              user.role().label());
          return new Caller.User(id, user.name());
        });
  }

  /// By name.
  public List<Account> list() {
    return store.read(
        database ->
            database.list(
                row ->
                    new Account(
                        new Caller.User(row.getString(1), row.getString(2)),
                        row.getString(3),
                        row.getBoolean(4)),
                "SELECT id, name, access_level, is_platform_admin FROM users ORDER BY name"));
  }

  /// Refuses a name that no user has.
  public Caller.User named(String name) {
    List<Caller.User> users = list().stream().map(Account::user).toList();
    return users.stream()
        .filter(user -> user.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.of(CommonCode.NOT_FOUND, "There is no user '%s'.", name)
                    .suggesting(Spelling.closest(name, users.stream().map(Caller::name).toList()))
                    .next("See 'weir user list', or make one with 'weir user add'."));
  }

  /// Replaces what a datasets project knows of the user.
  public void describe(Caller.User user, Profile profile) {
    store.write(
        database ->
            database.update(
                "UPDATE users SET access_level = ?, custom_fields = ? WHERE id = ?",
                profile.accessLevel().label(),
                profile.customFields().toString(),
                user.id()));
  }

  /// The user's keys and memberships go too.
  public void remove(Caller.User user) {
    store.write(database -> database.update("DELETE FROM users WHERE id = ?", user.id()));
  }
}
