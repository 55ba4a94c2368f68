package dev.weir.cli;

import dev.weir.access.Users;
import dev.weir.access.oidc.Identities;
import dev.weir.access.oidc.OidcSettings;
import dev.weir.tool.Caller;
import dev.weir.wiring.Weir;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "link",
    description = {
      "Let a user sign in with an account at the OIDC issuer.",
      "Someone who signs in unlinked is told the subject by every tool."
    })
final class LinkCommand extends WeirCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The user's name.")
  String name = "";

  @Parameters(
      index = "1",
      paramLabel = "SUBJECT",
      description = "The account's id: the sub claim of its tokens.")
  String subject = "";

  @Override
  void run(Weir weir) {
    Identities identities = new Identities(weir.store(), weir.settings());
    Caller.User user = new Users(weir.store()).named(name);
    identities.link(user, subject.strip());
    out()
        .printf(
            "Linked %s to %s at %s.%n",
            user.name(), subject.strip(), OidcSettings.requireIssuer(weir.settings()));
  }

  @Override
  Map<String, String> changes() {
    return Map.of("user", name, "subject", subject);
  }

  @Command(
      name = "unlink",
      description = "End a user's link, and the roles that its groups gave. Keys go on working.")
  static final class Undo extends WeirCommand {
    @Parameters(paramLabel = "NAME", description = "The user's name.")
    String name = "";

    @Override
    void run(Weir weir) {
      new Identities(weir.store(), weir.settings()).unlink(new Users(weir.store()).named(name));
      out().println("Unlinked " + name + ".");
    }

    @Override
    Map<String, String> changes() {
      return Map.of("user", name);
    }
  }
}
