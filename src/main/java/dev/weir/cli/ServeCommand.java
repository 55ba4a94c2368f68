package dev.weir.cli;

import dev.weir.access.Sessions;
import dev.weir.access.oidc.OidcSettings;
import dev.weir.config.Settings;
import dev.weir.console.Console;
import dev.weir.datasets.Datasets;
import dev.weir.http.HttpDoor;
import dev.weir.http.HttpSettings;
import dev.weir.wiring.DoorWiring;
import dev.weir.wiring.Weir;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "serve",
    description = {
      "Serve MCP over HTTP, the console, and the REST API of a datasets project.",
      "It listens on this machine alone, on port 8765, unless --host and --port say otherwise."
          + " Behind a proxy, give --public-url."
    })
final class ServeCommand extends WeirCommand {
  @Override
  void run(Weir weir) throws InterruptedException {
    try (HttpDoor door = DoorWiring.serveHttp(weir)) {
      weir.warmUp();
      out().println("Weir serves MCP at " + door.endpoint());
      if (!door.isLocal() && door.endpoint().getScheme().equals("http")) {
        err()
            .println(
                "Keys and data cross the network unencrypted. Put a TLS proxy in front, and give"
                    + " its address as --public-url.");
      }
      weir.datasets().ifPresent(datasets -> announce(datasets, door));
      Optional<String> issuer = weir.settings().get(OidcSettings.ISSUER);
      issuer.ifPresent(url -> err().println("People sign in at " + url));
      err().println("The console is at " + weir.address().resolve("/"));
      if (issuer.isEmpty()) {
        invite(weir);
      }
      try {
        door.await();
      } catch (InterruptedException stopped) {
        door.drain();
        throw stopped;
      }
    }
  }

  @Override
  Duration timeToFinish(Settings settings) {
    return settings.get(HttpSettings.DRAIN);
  }

  /// With an issuer, its role makes administrators.
  private void invite(Weir weir) {
    Optional<String> invitation = weir.firstAdministrator().invite();
    if (invitation.isPresent()) {
      err()
          .printf(
              "There is no administrator yet. To become the first, open this link within an hour."
                  + " It works once.%n  %s%n",
              Console.welcome(weir.address(), invitation.get()));
    } else if (!weir.firstAdministrator().exists()) {
      err()
          .println(
              "There is no administrator. To make one, run 'weir user add NAME --role admin"
                  + " --platform-admin', then 'weir user password NAME'.");
    }
  }

  private void announce(Datasets datasets, HttpDoor door) {
    door.docs().ifPresent(docs -> err().println("The REST API is described at " + docs));
    if (!datasets.info().requiresSignIn()) {
      err()
          .println(
              "Guests may read the public datasets. 'auth_type: required' in squirrels.yml keeps"
                  + " them out.");
    }
    if (datasets
        .environment()
        .secretKey()
        .filter(key -> key.length() < Sessions.SHORTEST_SAFE_SECRET)
        .isPresent()) {
      err()
          .printf(
              "Whoever guesses SQRL_SECRET__KEY can sign in as anyone. Give it %d random characters"
                  + " or more.%n",
              Sessions.SHORTEST_SAFE_SECRET);
    }
  }
}
