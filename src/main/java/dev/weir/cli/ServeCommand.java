package dev.weir.cli;

import dev.weir.access.Keys;
import dev.weir.config.Workspace;
import dev.weir.http.HttpDoor;
import picocli.CommandLine.Command;

@Command(
    name = "serve",
    description = {
      "Serve users with keys over HTTP.",
      "It listens on this machine alone, on port 8765, unless --host and --port say otherwise."
          + " Behind a proxy, give --public-url."
    })
final class ServeCommand extends WeirCommand {
  @Override
  Workspace workspace() {
    return existingWorkspace();
  }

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
      if (new Keys(weir.store()).list().isEmpty()) {
        err()
            .println(
                "Nobody has a key yet. Run 'weir user add NAME', then 'weir key create NAME'.");
      }
      door.await();
    }
  }
}
