package dev.weir.cli;

import dev.weir.access.Keys;
import dev.weir.access.Users;
import dev.weir.tool.Caller;
import dev.weir.wiring.Weir;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "key",
    description = "Create, list and remove the keys with which users sign in.",
    subcommands = {KeyCommand.Create.class, KeyCommand.Show.class, KeyCommand.Remove.class})
final class KeyCommand {
  private KeyCommand() {}

  @Command(
      name = "create",
      description = "Print a new key. Only its hash is kept, so it is shown just this once.")
  static final class Create extends WeirCommand {
    @Parameters(paramLabel = "USER", description = "The user's name.")
    String user = "";

    @Option(names = "--title", paramLabel = "TEXT", description = "What the key is for.")
    String title = "";

    @Option(
        names = "--expiry-minutes",
        paramLabel = "N",
        description = "How long it works; by default, until it is removed.")
    Optional<Long> minutes = Optional.empty();

    @Override
    void run(Weir weir) {
      Caller.User holder = new Users(weir.store()).named(user);
      out().println(new Keys(weir.store()).create(holder, Keys.Style.WEIR, title, minutes));
    }

    @Override
    Map<String, String> changes() {
      return Map.of("user", user);
    }
  }

  @Command(name = "list", description = "List the keys by their ids.")
  static final class Show extends WeirCommand {
    @Mixin Output output = new Output();

    private record Line(
        String id, String user, Instant created, Optional<Instant> expires, String title) {}

    @Override
    void run(Weir weir) {
      output.table(
          new Keys(weir.store())
              .list().stream()
                  .map(
                      key ->
                          new Line(
                              key.id(), key.userName(), key.created(), key.expires(), key.title()))
                  .toList(),
          List.of("id", "user", "created", "expires", "title"),
          Show::row);
    }

    private static List<String> row(Line key) {
      return List.of(
          key.id(),
          key.user(),
          shown(key.created()),
          key.expires().map(Show::shown).orElse("never"),
          key.title());
    }

    private static String shown(Instant time) {
      return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
  }

  @Command(name = "remove", description = "Remove a key, which stops working at once.")
  static final class Remove extends WeirCommand {
    @Parameters(paramLabel = "KEY", description = "Its id from 'weir key list', or the key itself.")
    String key = "";

    @Override
    void run(Weir weir) {
      new Keys(weir.store()).remove(key);
      out().println("Removed the key.");
    }

    @Override
    Map<String, String> changes() {
      return Map.of("key", key.startsWith("key-") ? key : "(given by its secret)");
    }
  }
}
