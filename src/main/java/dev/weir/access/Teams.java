package dev.weir.access;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.store.Ids;
import dev.weir.store.Names;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Doc;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The teams, and who is in them. Whoever calls this has been found to administer Weir.
public final class Teams {
  private static final int LONGEST_DESCRIPTION = 280;
  private static final int MOST_PER_USER = 100;
  private static final String SELECT = "SELECT id, name, description, created_at FROM teams ";
  private static final Transaction.RowReader<Team> TEAM =
      row -> new Team(row.getString(1), row.getString(2), row.getString(3), row.getLong(4));

  public record Team(String id, String name, String description, long createdAt) {}

  /// A user's place in a team.
  public record Seat(
      @Doc("A team's id (team-…).") String team, @Doc("The role in it.") Role role) {}

  private final Store store;

  public Teams(Store store) {
    this.store = store;
  }

  /// By name.
  public List<Team> list() {
    return store.read(control -> control.list(TEAM, SELECT + "ORDER BY name"));
  }

  public static Optional<Team> find(Transaction control, String id) {
    return control.first(TEAM, SELECT + "WHERE id = ?", id);
  }

  @CanIgnoreReturnValue
  public static Team require(Transaction control, String id) {
    return find(control, id)
        .orElseThrow(
            () ->
                Refusal.of(CommonCode.NOT_FOUND, "No team has that id.")
                    .next("Call list_teams, and pass a team's id (team-…), not its name."));
  }

  /// For the command line, where a team goes by its name. An id works too.
  public Team named(String name) {
    List<Team> all = list();
    return all.stream()
        .filter(team -> team.name().equals(name) || team.id().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.of(CommonCode.NOT_FOUND, "There is no team '%s'.", name)
                    .suggesting(Spelling.closest(name, all.stream().map(Team::name).toList()))
                    .next("See 'weir team list', or make one with 'weir team add'."));
  }

  @CanIgnoreReturnValue
  public Team create(String name, String description) {
    Team team = new Team(Ids.next("team"), name, description, System.currentTimeMillis());
    Names.check("team", name);
    if (description.codePointCount(0, description.length()) > LONGEST_DESCRIPTION) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "A description has at most %d characters.",
          LONGEST_DESCRIPTION);
    }
    return store.write(control -> save(control, team));
  }

  @CanIgnoreReturnValue
  public Team update(String id, String name, String description) {
    Names.check("team", name);
    return store.write(
        control ->
            save(control, new Team(id, name, description, require(control, id).createdAt())));
  }

  /// Its members leave it, and the shares that it received end for it.
  public void delete(String id) {
    store.write(
        control -> {
          requireSpare(control, require(control, id));
          control.update(
              "DELETE FROM shares WHERE team_id = ? AND client_id IS NULL AND NOT is_listed", id);
          return control.update("DELETE FROM teams WHERE id = ?", id);
        });
  }

  public static List<Seat> seats(Transaction control, Caller.User user) {
    return control.list(
        row -> new Seat(row.getString(1), Role.labelled(row.getString(2))),
        "SELECT id, role FROM memberships JOIN teams ON id = team_id WHERE user_id = ? ORDER BY"
            + " name",
        user.id());
  }

  /// Replaces all of a user's memberships.
  public void seat(Caller.User user, List<Seat> seats) {
    store.write(
        control -> {
          seat(control, user, seats);
          return user;
        });
  }

  /// Gives a user a role in one team, or without one takes the user out of it.
  public void assign(Caller.User user, String team, Optional<Role> role) {
    store.write(
        control -> {
          Stream<Seat> others =
              seats(control, user).stream().filter(seat -> !seat.team().equals(team));
          seat(
              control,
              user,
              Stream.concat(others, role.map(given -> new Seat(team, given)).stream()).toList());
          return user;
        });
  }

  /// Replaces all of a user's memberships, as part of a larger change.
  public static void seat(Transaction control, Caller.User user, List<Seat> seats) {
    if (seats.size() > MOST_PER_USER
        || seats.stream().map(Seat::team).distinct().count() < seats.size()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "'memberships' may name %d teams at most, and each of them once.",
          MOST_PER_USER);
    }
    control.update("DELETE FROM memberships WHERE user_id = ?", user.id());
    for (Seat seat : seats) {
      control.update(
          "INSERT INTO memberships (user_id, team_id, role) VALUES (?, ?, ?)",
          user.id(),
          require(control, seat.team()).id(),
          seat.role().label());
    }
  }

  private static Team save(Transaction control, Team team) {
    if (control
        .first(TEAM, SELECT + "WHERE name = ? AND id <> ?", team.name(), team.id())
        .isPresent()) {
      throw Refusal.of(CommonCode.CONFLICT, "There is a team '%s' already.", team.name())
          .next("Choose a name that no other team has.");
    }
    control.update(
        """
        INSERT INTO teams VALUES (?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET name = excluded.name, description = excluded.description
        """,
        team.id(),
        team.name(),
        team.description(),
        team.createdAt());
    return team;
  }

  private static void requireSpare(Transaction control, Team team) {
    List<String> databases =
        control.list(
            row -> row.getString(1),
            "SELECT name FROM databases WHERE team_id = ? ORDER BY name LIMIT 10",
            team.id());
    if (!databases.isEmpty()) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "Team '%s' still owns databases: %s.",
              team.name(),
              String.join(", ", databases))
          .next("Move or delete them first.");
    }
    List<String> stranded =
        control.list(
            row -> row.getString(1),
            """
            SELECT name FROM users JOIN memberships ON user_id = id
            GROUP BY name HAVING count(*) = 1 AND min(team_id) = ? ORDER BY name LIMIT 10
            """,
            team.id());
    if (!stranded.isEmpty()) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "Team '%s' is the only team of these users: %s.",
              team.name(),
              String.join(", ", stranded))
          .next("Give them another team first, or delete them.");
    }
    if (team.id().equals(Membership.DEFAULT_TEAM)) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "Team '%s' stays, as 'weir load' puts new databases in it.",
              team.name())
          .next("It can be renamed.");
    }
  }
}
