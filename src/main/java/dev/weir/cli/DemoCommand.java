package dev.weir.cli;

import dev.weir.config.Workspace;
import dev.weir.config.Yaml;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.semantic.Publisher;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description =
        "Make a sample workspace (by default ./weir-demo), and play a short MCP conversation on"
            + " it.")
final class DemoCommand extends WeirCommand {
  private static final String DATABASE = "demo";
  private static final Namespace NAMESPACE = Namespace.parse("shop");

  /// Tells the demo's own folder from one with someone's work in it.
  private static final String MARK = "ABOUT-THIS-DEMO.txt";

  @Override
  Workspace workspace() {
    return SharedFlags.workspace(spec(), "weir-demo");
  }

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    Path folder = weir.workspace().root();
    claim(folder);
    String database = fill(weir, folder);
    out()
        .printf(
            "Made a sample workspace in %s: a chain of bicycle shops, in four tables, a semantic"
                + " model, a dataset and a grid of rainfall.%n",
            folder);
    out().println("This is what an agent would ask it over MCP, and what it gets back.");

    List<String> server = ConnectCommand.stdioCommand(weir.workspace(), Map.of());
    try (Client client = Client.overStdio(new ProcessBuilder(server), Era.HANDSHAKE)) {
      new DemoConversation(client, out(), database).play();
    }

    out()
        .printf(
            "%nTo ask your own questions in Claude Code:%n%n  %s%n%n",
            ClientSetup.CLAUDE.starting(server));
    out()
        .printf(
            "For another client: %s connect claude-desktop|cursor|vscode|codex -w %s%n",
            server.getFirst(), folder);
    out()
        .printf(
            "To see it in a browser: %s serve -w %s --allow-path data%n",
            server.getFirst(), folder);
  }

  private static void claim(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
      if (Files.notExists(folder.resolve(MARK)) && entries.findAny().isPresent()) {
        throw Refusal.of(CommonCode.CONFLICT, "The folder %s has other things in it.", folder)
            .next("Name a new or empty one with -w.");
      }
    }
    Files.writeString(
        folder.resolve(MARK),
        "'weir demo' made this workspace. All its data is invented, and the folder can be"
            + " deleted.\n");
  }

  /// Returns the database's id.
  static String fill(Weir weir, Path folder) throws IOException, InterruptedException {
    DemoFiles.write(folder);
    Loader loader = new Loader(weir.lakehouse(), weir.temp());
    for (String table : DemoFiles.TABLES) {
      Reading reading =
          Reading.withTypes(
              Set.of("sales", "refunds").contains(table)
                  ? Map.of("amount", "decimal(9,2)")
                  : Map.of());
      Loader.Loaded _ =
          loader.load(
              Call.by(Caller.OWNER),
              new Loader.Request(
                  DemoFiles.table(folder, table),
                  DATABASE,
                  new TableName(NAMESPACE, table),
                  Loader.Mode.REPLACE,
                  reading));
    }
    Database database = weir.lakehouse().named(Caller.OWNER, DATABASE);
    Publisher.Published _ =
        weir.publisher().publish(database, NAMESPACE, Yaml.read(folder.resolve(DemoFiles.MODEL)));
    return database.id();
  }
}
