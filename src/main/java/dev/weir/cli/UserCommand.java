package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import dev.weir.access.AccessLevel;
import dev.weir.access.Rights;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.config.Workspace;
import dev.weir.tool.Caller;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Add, list and remove the users of 'weir serve'.",
    subcommands = {UserCommand.Add.class, UserCommand.Show.class, UserCommand.Remove.class})
final class UserCommand {
  private UserCommand() {}

  @Command(name = "add", description = "Add a user to the default team.")
  static final class Add extends WeirCommand {
    @Parameters(
        paramLabel = "NAME",
        description = "3 to 48 lower-case letters, digits, '_' or '-'.")
    String name = "";

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "In the team: reader (the default), writer or admin.")
    Role role = Role.READER;

    @Option(
        names = "--access-level",
        paramLabel = "LEVEL",
        description = "For datasets: member (the default) or admin.")
    AccessLevel accessLevel = AccessLevel.MEMBER;

    @Option(
        names = "--platform-admin",
        description = "Mark the user as an administrator of Weir itself.")
    boolean isPlatformAdmin;

    @Override
    void run(Weir weir) {
      new Users(weir.store()).add(new Users.NewUser(name, role, accessLevel, isPlatformAdmin));
      out()
          .printf(
              "Added %s to the default team, as %s. Next: weir key create %s%n",
              name, role.label(), name);
    }
  }

  @Command(name = "list", description = "List the users.")
  static final class Show extends WeirCommand {
    @Override
    Workspace workspace() {
      return existingWorkspace();
    }

    @Override
    void run(Weir weir) {
      List<List<String>> rows =
          new Users(weir.store())
              .list().stream().map(account -> row(account, weir.rights())).toList();
      out()
          .print(
              TextTable.of(List.of("name", "teams", "access level", "platform admin", "id"), rows));
    }

    private static List<String> row(Users.Account account, Rights rights) {
      Caller user = account.user();
      String teams =
          rights.teams(user).stream()
              .map(team -> team.name() + " (" + team.role().label() + ")")
              .collect(joining(", "));
      return List.of(
          user.name(),
          teams,
          account.accessLevel(),
          account.isPlatformAdmin() ? "yes" : "no",
          user.id());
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
  }
}
