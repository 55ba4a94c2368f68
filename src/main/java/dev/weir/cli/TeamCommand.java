package dev.weir.cli;

import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.wiring.Weir;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "team",
    description = "Manage teams, which own databases, and their members.",
    subcommands = {
      TeamCommand.Add.class,
      TeamCommand.Show.class,
      TeamCommand.Join.class,
      TeamCommand.Leave.class,
      TeamCommand.Remove.class
    })
final class TeamCommand {
  private TeamCommand() {}

  /// Such as "ana (reader), max (admin)".
  static String withRoles(Map<String, String> roles) {
    return roles.entrySet().stream()
        .map(seat -> seat.getKey() + " (" + seat.getValue() + ")")
        .collect(Collectors.joining(", "));
  }

  /// A command on one team.
  abstract static class OnTeam extends WeirCommand {
    @Parameters(index = "0", paramLabel = "TEAM", description = "The team's name.")
    String team = "";

    @Override
    Map<String, String> changes() {
      return Map.of("team", team);
    }
  }

  /// A command on one user's place in a team.
  abstract static class OnSeat extends OnTeam {
    @Parameters(index = "1", paramLabel = "USER", description = "The user's name.")
    String user = "";

    @Override
    Map<String, String> changes() {
      return new TreeMap<>(Map.of("team", team, "user", user));
    }

    final void seat(Weir weir, Optional<Role> role) {
      Teams teams = new Teams(weir.store());
      teams.assign(new Users(weir.store()).named(user), teams.named(team).id(), role);
    }
  }

  @Command(name = "add", description = "Add a team.")
  static final class Add extends OnTeam {
    @Option(names = "--description", paramLabel = "TEXT", description = "What the team does.")
    String description = "";

    @Override
    boolean needsWorkspace() {
      return false;
    }

    @Override
    void run(Weir weir) {
      String id = new Teams(weir.store()).create(team, description).id();
      out()
          .printf(
              "Added the team %s (%s). Next: weir team join %1$s USER --role admin%n", team, id);
    }
  }

  @Command(name = "list", description = "List the teams, with their members.")
  static final class Show extends WeirCommand {
    @Mixin Output output = new Output();

    private record Line(String name, String id, String description, Map<String, String> members) {}

    @Override
    void run(Weir weir) {
      Map<String, Map<String, String>> members = new HashMap<>();
      for (Users.Account account : new Users(weir.store()).list()) {
        for (Membership team : weir.rights().teams(account.user())) {
          members
              .computeIfAbsent(team.id(), _ -> new LinkedHashMap<>())
              .put(account.user().name(), team.role().label());
        }
      }
      output.table(
          new Teams(weir.store())
              .list().stream()
                  .map(
                      team ->
                          new Line(
                              team.name(),
                              team.id(),
                              team.description(),
                              members.getOrDefault(team.id(), Map.of())))
                  .toList(),
          List.of("name", "id", "description", "members"),
          team -> List.of(team.name(), team.id(), team.description(), withRoles(team.members())));
    }
  }

  @Command(name = "join", description = "Put a user in a team, or change the role there.")
  static final class Join extends OnSeat {
    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "reader (the default), writer or admin.")
    Role role = Role.READER;

    @Override
    void run(Weir weir) {
      seat(weir, Optional.of(role));
      out().printf("%s is in the team %s, as %s.%n", user, team, role.label());
    }
  }

  @Command(name = "leave", description = "Take a user out of a team.")
  static final class Leave extends OnSeat {
    @Override
    void run(Weir weir) {
      seat(weir, Optional.empty());
      out().printf("%s is not in the team %s now.%n", user, team);
    }
  }

  @Command(
      name = "remove",
      description = "Remove a team that owns no database and is nobody's only team.")
  static final class Remove extends OnTeam {
    @Override
    void run(Weir weir) {
      Teams teams = new Teams(weir.store());
      teams.delete(teams.named(team).id());
      out().println("Removed " + team + ".");
    }
  }
}
