package dev.weir.cli;

import dev.weir.access.AccessLevel;
import dev.weir.access.Membership;
import dev.weir.access.Passwords;
import dev.weir.access.Rights;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Manage the users of 'weir serve'.",
    subcommands = {
      UserCommand.Add.class,
      UserCommand.Show.class,
      UserCommand.Password.class,
      LinkCommand.class,
      LinkCommand.Undo.class,
      UserCommand.Remove.class
    })
final class UserCommand {
  private UserCommand() {}

  @Command(
      name = "add",
      description = "Add a user, who is in no team unless --team or --role is given.")
  static final class Add extends WeirCommand {
    @Parameters(
        paramLabel = "NAME",
        description = "3 to 48 lower-case letters, digits, '_' or '-'.")
    String name = "";

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "In the team: reader (the default), writer or admin.")
    Optional<Role> role = Optional.empty();

    @Option(
        names = "--team",
        paramLabel = "TEAM",
        description = "A team to join. With --role alone it is the default team.")
    Optional<String> team = Optional.empty();

    @Option(names = "--service", description = "Make a service account, for a program.")
    boolean isService;

    @Option(
        names = "--access-level",
        paramLabel = "LEVEL",
        description = "For datasets: member (the default) or admin.")
    AccessLevel accessLevel = AccessLevel.MEMBER;

    @Option(
        names = "--platform-admin",
        description = "Let the user administer all teams, users, databases and shares.")
    boolean isPlatformAdmin;

    @Override
    boolean needsWorkspace() {
      return false;
    }

    @Override
    void run(Weir weir) {
      Users users = new Users(weir.store());
      List<Teams.Seat> seats =
          team.isEmpty() && role.isEmpty()
              ? List.of()
              : List.of(
                  new Teams.Seat(
                      team.map(new Teams(weir.store())::named)
                          .map(Teams.Team::id)
                          .orElse(Membership.DEFAULT_TEAM),
                      role.orElse(Role.READER)));
      Users.NewUser wanted = new Users.NewUser(name, seats, accessLevel, isPlatformAdmin);
      List<Membership> teams =
          weir.rights().teams(isService ? users.addService(wanted) : users.add(wanted));
      String place =
          teams.isEmpty()
              ? ", in no team yet ('weir team join TEAM %s' gives one)".formatted(name)
              : " to the team %s, as %s"
                  .formatted(teams.getFirst().name(), teams.getFirst().role().label());
      out().printf("Added %s%s. Next: weir key create %1$s%n", name, place);
    }

    @Override
    Map<String, String> changes() {
      return Map.of("user", name);
    }
  }

  @Command(name = "list", description = "List the users.")
  static final class Show extends WeirCommand {
    @Mixin Output output = new Output();

    private record Line(
        String name,
        Map<String, String> teams,
        String accessLevel,
        boolean platformAdmin,
        String id) {}

    @Override
    void run(Weir weir) {
      output.table(
          new Users(weir.store())
              .list().stream().map(account -> line(account, weir.rights())).toList(),
          List.of("name", "teams", "access level", "platform admin", "id"),
          user ->
              List.of(
                  user.name(),
                  TeamCommand.withRoles(user.teams()),
                  user.accessLevel(),
                  user.platformAdmin() ? "yes" : "no",
                  user.id()));
    }

    private static Line line(Users.Account account, Rights rights) {
      Caller user = account.user();
      Map<String, String> teams = new LinkedHashMap<>();
      rights.teams(user).forEach(team -> teams.put(team.name(), team.role().label()));
      return new Line(
          user.name(),
          teams,
          account.profile().accessLevel().label(),
          account.isPlatformAdmin(),
          user.id());
    }
  }

  @Command(
      name = "password",
      description = {
        "Set the password with which a user logs in to the REST API.",
        "It is asked for at a terminal, and otherwise is the first line of standard input. The"
            + " user's log-ins end."
      })
  static final class Password extends WeirCommand {
    @Parameters(paramLabel = "NAME", description = "The user's name.")
    String name = "";

    @Override
    void run(Weir weir) throws IOException {
      Caller.User user = new Users(weir.store()).named(name);
      new Passwords(weir.store(), InstantSource.system()).set(user, read());
      out().println("Set the password of " + user.name() + ".");
    }

    @Override
    Map<String, String> changes() {
      return Map.of("user", name);
    }

    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
    private static String read() throws IOException {
      Console terminal = System.console();
      if (terminal == null) {
        return Objects.requireNonNullElse(
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine(),
            "");
      }
      char[] typed = terminal.readPassword("New password: ");
      if (typed == null || !Arrays.equals(typed, terminal.readPassword("Again: "))) {
        throw Refusal.of(
            CommonCode.INVALID_ARGUMENT, "The two passwords differ, so nothing was changed.");
      }
      return new String(typed);
    }
  }

  @Command(name = "remove", description = "Remove a user, whose keys stop working at once.")
  static final class Remove extends WeirCommand {
    @Parameters(paramLabel = "NAME", description = "The user's name.")
    String name = "";

    @Override
    void run(Weir weir) {
      Users users = new Users(weir.store());
      users.remove(users.named(name));
      out().println("Removed " + name + ".");
    }

    @Override
    Map<String, String> changes() {
      return Map.of("user", name);
    }
  }
}
