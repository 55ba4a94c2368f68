package dev.weir.access;

import dev.weir.access.share.Received;
import dev.weir.access.share.Shares;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// The one place that says what a caller may do. Nothing is remembered between calls.
public final class Rights {
  private final Store store;
  private final InstantSource clock;

  public Rights(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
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
              case Caller.Guest _, Caller.Unlinked _, Caller.Outsider _ -> List.of();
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

  /// What the caller may see of a database, which `owner` is the team of. Empty if nothing.
  public Optional<Reach> reach(Caller caller, String database, String owner) {
    return membership(caller, owner)
        .<Reach>map(Reach.Whole::new)
        .or(() -> store.read(control -> shared(control, caller, database, owner)));
  }

  private Optional<Reach> shared(
      Transaction control, Caller caller, String database, String owner) {
    Shares shares = shares(control);
    List<Received> received =
        shares.receivedBy(caller).stream()
            .filter(share -> share.database().equals(database))
            .map(
                share ->
                    new Received(
                        share.id(), share.name(), shares.granted(share), share.governance()))
            .toList();
    return received.isEmpty()
        ? Optional.empty()
        : Teams.find(control, owner).map(team -> new Reach.Shared(team.name(), received));
  }

  /// The shares that stand now.
  public Shares shares(Transaction control) {
    return new Shares(control, clock.instant());
  }

  /// False once a user has been removed, or an outside party's share has ended.
  public boolean exists(Caller caller) {
    return switch (caller) {
      case Caller.Owner _, Caller.User _ -> profile(caller).isPresent();
      case Caller.Outsider _ ->
          store.read(control -> !shares(control).receivedBy(caller).isEmpty());
      case Caller.Guest _, Caller.Unlinked _ -> false;
    };
  }

  /// Refuses someone who has signed in, but is no user.
  public static void requireLinked(Caller caller) {
    if (caller instanceof Caller.Unlinked unlinked) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "You are signed in, but your account is not linked to a user of Weir.")
          .next("Ask a platform administrator to link it. Its subject is %s.", unlinked.subject());
    }
  }

  /// Empty for anyone but the owner and the users that there are.
  public Optional<Profile> profile(Caller caller) {
    return switch (caller) {
      case Caller.Owner _ -> Optional.of(new Profile(AccessLevel.ADMIN, Json.object()));
      case Caller.Guest _, Caller.Unlinked _, Caller.Outsider _ -> Optional.empty();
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
        || Caller.Token.of(caller).filter(Caller.Token::isPlatformAdmin).isPresent()
        || store
            .read(
                database ->
                    database.first(
                        row -> row.getString(1),
                        "SELECT id FROM users WHERE id = ? AND is_platform_admin",
                        caller.id()))
            .isPresent();
  }

  /// Whether the caller may read the server's metrics, which name no user and no data.
  public boolean mayMonitor(Caller caller) {
    return isPlatformAdmin(caller)
        || new Users(store).withId(caller.id()).filter(Users.Account::isService).isPresent();
  }

  public void requirePlatformAdmin(Caller caller) {
    if (!isPlatformAdmin(caller)) {
      throw Refusal.of(
          CommonCode.FORBIDDEN,
          "Only a platform administrator (role platform-admin) may do this. No team role implies"
              + " it.");
    }
  }

  /// Which tools the caller's roles can use in any team.
  Predicate<Tool> usableTools(Caller caller) {
    List<Membership> teams = teams(caller);
    Predicate<Role> holds = needed -> teams.stream().anyMatch(team -> team.role().includes(needed));
    return tool ->
        switch (tool.audience()) {
          case EVERYONE -> true;
          case READERS -> holds.test(Role.READER) || caller instanceof Caller.Outsider;
          case WRITERS -> holds.test(Role.WRITER);
          case TEAM_ADMINS -> holds.test(Role.ADMIN);
          case PLATFORM_ADMINS -> isPlatformAdmin(caller);
        };
  }
}
