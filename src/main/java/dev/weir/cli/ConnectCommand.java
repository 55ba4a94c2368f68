package dev.weir.cli;

import dev.weir.access.Gate;
import dev.weir.access.S3Clients;
import dev.weir.catalog.IcebergApi;
import dev.weir.config.Setting;
import dev.weir.config.Workspace;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.IcebergCatalog;
import dev.weir.lakehouse.storage.S3Server;
import dev.weir.lakehouse.storage.S3Storage;
import dev.weir.mcp.HttpTransport;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "connect",
    description = "Print the set-up for an MCP client or a query engine. It changes nothing.")
final class ConnectCommand extends WeirCommand {
  private static final String KEY_NOTE =
      " The key comes from the variable " + ClientSetup.KEY_VARIABLE + ".";

  @Parameters(
      paramLabel = "CLIENT",
      description =
          "claude, claude-desktop, cursor, vscode or codex; or, for the Iceberg catalog, pyiceberg,"
              + " spark, trino or duckdb.")
  String client = "";

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Connect to 'weir serve' at this URL, instead of starting 'weir stdio'.")
  @Nullable URI url;

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "For an engine: the database, by name or id, unless there is only one.")
  @Nullable String database;

  @Override
  void run(Weir weir) {
    EngineSetup.named(client)
        .ifPresentOrElse(
            engine -> connect(engine, weir), () -> connect(ClientSetup.named(client), weir));
  }

  private void connect(EngineSetup engine, Weir weir) {
    URI catalog = (url == null ? weir.address() : endpoint(url)).resolve(IcebergApi.PATH);
    EngineSetup.Target target = target(catalog, weir);
    err()
        .println(
            engine.where()
                + " It reaches 'weir serve'."
                + KEY_NOTE
                + (target.s3().isPresent()
                    ? ""
                    : " The database is on this machine's disk, so the engine has to run here, as"
                        + " this user."));
    out().println(engine.reaching(target));
  }

  private EngineSetup.Target target(URI catalog, Weir weir) {
    String wanted = database == null ? onlyDatabase(weir) : database;
    if (url != null
        && wanted.matches("db-[0-9a-f]{32}")
        && !weir.lakehouse().mayRead(Caller.OWNER, wanted)) {
      // It is another machine's, whose files can be reached only if they are on S3.
      return new EngineSetup.Target(catalog, wanted, Optional.of(S3Server.of(Map.of())));
    }
    Database found = weir.lakehouse().named(Caller.OWNER, wanted);
    return new EngineSetup.Target(
        catalog,
        found.id(),
        found.storage() instanceof S3Storage remote
            ? Optional.of(
                new S3Server(
                    remote.s3Endpoint(),
                    Optional.of(S3Clients.region().id()),
                    remote.s3Endpoint().isPresent()))
            : Optional.empty());
  }

  private static String onlyDatabase(Weir weir) {
    List<String> ids = IcebergCatalog.ids(weir.lakehouse(), Caller.OWNER);
    if (ids.size() != 1) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "This workspace has %d databases, and an engine connects to one.",
              ids.size())
          .next(
              "Name it with --database. 'weir call list_databases' lists them, and 'weir load'"
                  + " makes one.");
    }
    return ids.getFirst();
  }

  private void connect(ClientSetup setup, Weir weir) {
    if (database != null) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT, "An MCP client reaches all of its user's databases.")
          .next("Leave out --database.");
    }
    if (url == null && Gate.isWideByAccident(weir.workspace().root())) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "The workspace would be %s, and an agent could read the grid and vector files in all"
                  + " of it.",
              weir.workspace().root())
          .next("Name the folder that holds your data with -w.");
    }
    String text =
        url == null
            ? setup.starting(stdioCommand(weir.workspace(), SharedFlags.settings(spec())))
            : setup.reaching(endpoint(url));
    // Only what is to be pasted goes to standard output, so that it can be redirected.
    err().println(setup.where() + (url == null ? "" : KEY_NOTE));
    out().println(text);
  }

  /// The words that serve this workspace from any folder, with these settings as flags.
  static List<String> stdioCommand(Workspace workspace, Map<String, String> settings) {
    List<String> words =
        new ArrayList<>(
            List.of(
                System.getProperty("weir.launcher", "weir"),
                "stdio",
                "-w",
                workspace.root().toString()));
    for (Setting<?> setting : Weir.declaredSettings()) {
      if (settings.containsKey(setting.name())) {
        words.add(setting.flag() + "=" + settings.get(setting.name()));
      }
    }
    return words;
  }

  private static URI endpoint(URI url) {
    if (url.getHost() == null
        || !Set.of("http", "https").contains(String.valueOf(url.getScheme()))) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "'%s' is not an HTTP URL.", url)
          .next("Give the one that 'weir serve' prints, such as http://127.0.0.1:8765/mcp.");
    }
    return url.getPath().length() <= 1 ? url.resolve(HttpTransport.PATH) : url;
  }
}
