package dev.weir.cli;

import dev.weir.access.Gate;
import dev.weir.config.Setting;
import dev.weir.config.Workspace;
import dev.weir.mcp.HttpTransport;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "connect", description = "Print the set-up for an MCP client. It changes nothing.")
final class ConnectCommand extends WeirCommand {
  @Parameters(
      paramLabel = "CLIENT",
      description = "claude, claude-desktop, cursor, vscode or codex.")
  String client = "";

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Connect to 'weir serve' at this URL, instead of starting 'weir stdio'.")
  @Nullable URI url;

  @Override
  Workspace workspace() {
    return existingWorkspace();
  }

  @Override
  void run(Weir weir) {
    ClientSetup setup = ClientSetup.named(client);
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
    err()
        .println(
            setup.where()
                + (url == null
                    ? ""
                    : " The key comes from the variable " + ClientSetup.KEY_VARIABLE + "."));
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
