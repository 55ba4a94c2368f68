package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Workspace;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import dev.weir.testing.WeirProcess.Finished;
import dev.weir.tool.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(120)
class CommandLineTest {
  @TempDir private Path folder;

  @Test
  void everyCommandHasHelp() {
    String help = WeirProcess.runHere().out();
    List<String> commands =
        Pattern.compile("(?m)^  ([a-z]+) ")
            .matcher(help.substring(0, help.indexOf("Exit status:")))
            .results()
            .map(found -> found.group(1))
            .toList();

    assertThat(commands).contains("stdio", "serve", "call", "user", "key", "connect");
    assertThat(help).contains("weir settings");
    for (String command : commands) {
      assertThat(WeirProcess.runHere("help", command).out())
          .startsWith("Usage: weir " + command)
          .doesNotContain("--query-slots");
    }
    assertThat(ok("settings")).contains("--port, WEIR_PORT, port:", "Default: 8765");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          serev                          | There is no command 'serev'. Did you mean 'serve'?
          user ad ana                    | Did you mean 'add'?
          user                           | See 'weir user --help'.
          serve --prot 1                 | There is no flag '--prot'. Did you mean '--port'
          call list_tables --jsno        | Did you mean '--json'?
          call                           | Missing required parameter: 'TOOL'
          call list_tables {} {}         | one argument too many
          call list_tables {name:1}      | The arguments are not JSON
          call run_slq                   | Did you mean 'run_sql'?
          serve --port 70000             | --port must be a whole number from 0 to 65535
          serve --host localhost:80      | without a port
          serve --public-url example.com | such as https://weir.example.com
          stdio --toolsets sematic       | --toolsets must be any of
          user add Ana                   | lower-case
          user add ana --role boss       | expected one of [READER, WRITER, ADMIN]
          user remove ana                | There is no user 'ana'.
          key create ana                 | weir user add
          key remove key-1               | weir key list
          connect cusror                 | Did you mean 'cursor'?
          connect cursor --url localhost | not an HTTP URL
          """)
  void aMistakeNamesItsCauseAndChangesNothing(String line, String expected) {
    assertThat(failure((Object[]) line.split(" ", -1))).contains(expected);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      assertThat(failure("serve", "--port", taken.getLocalPort()))
          .contains("port " + taken.getLocalPort(), "--port");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aDamagedControlDatabaseIsNamedAndLeftAlone() throws IOException {
    Workspace workspace = new Workspace(folder);
    workspace.createState();
    Files.writeString(workspace.controlDatabase(), "not a database");

    assertThat(failure("user", "add", "ana")).contains(".weir/control.db");
    assertThat(workspace.controlDatabase()).hasContent("not a database");
  }

  @Test
  void sharedFlagsStandAnywhereOnTheLine() {
    WeirProcess.runHere("-w", folder, "user", "add", "first");
    WeirProcess.runHere("user", "--workspace=" + folder, "add", "second");
    WeirProcess.runHere("user", "add", "third", "-w", folder);

    assertThat(ok("user", "list")).contains("first", "second", "third");
    assertThat(failure("--toolsets", "catalog", "call", "run_sql")).contains("unknown_tool");
    assertThat(failure("call", "run_sql", "--toolsets=catalog")).contains("unknown_tool");
  }

  @Test
  void aMissingWorkspaceIsNotTakenForAnEmptyOne() {
    assertThat(WeirProcess.runHere("call", "list_tables", "-w", folder.resolve("slip")).err())
        .contains("There is no workspace folder");
  }

  @Test
  void managesUsersAndKeys() throws IOException {
    ok("user", "add", "ana", "--role", "writer", "--access-level", "admin", "--platform-admin");
    ok("user", "add", "ben");
    String key = ok("key", "create", "ana");

    assertThat(key).matches("weir_[0-9a-f]{64}\n");
    assertThat(ok("user", "list"))
        .containsPattern("ana +default \\(writer\\) +admin +yes")
        .containsPattern("ben +member +no");
    assertThat(failure("user", "add", "ana")).contains("already");
    assertThat(failure("key", "create", "anna")).contains("Did you mean 'ana'?");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(new String(Files.readAllBytes(file), UTF_8))
                      .doesNotContain(key.substring(5).strip()));
    }

    String id = ok("key", "list").lines().toList().getLast().split(" ", 2)[0];
    ok("key", "remove", id);
    ok("key", "create", "ben");
    ok("user", "remove", "ben");
    assertThat(ok("key", "list").lines()).hasSize(2);
  }

  @Test
  void managesTeamsAndShowsItInTheAuditTrail() {
    ok("team", "add", "sales", "--description", "Sells.");
    ok("user", "add", "ana", "--team", "sales");
    ok("team", "join", "default", "ana", "--role", "admin");
    String key = ok("key", "create", "ana").strip();
    ok("key", "remove", key);

    assertThat(ok("team", "list"))
        .containsPattern("sales +team-\\w+ +Sells. +ana \\(reader\\)")
        .contains("ana (admin)");
    ok("team", "leave", "default", "ana");
    assertThat(failure("team", "remove", "sales")).contains("only team");
    assertThat(failure("team", "join", "sale", "ana")).contains("Did you mean 'sales'?");
    assertThat(ok("call", "--admin", "list_teams")).contains("Sells.");

    assertThat(ok("audit", "--since", "1d"))
        .containsPattern("owner +cli +weir team join +ok .* team=default user=ana")
        .contains("cli-admin")
        .doesNotContain(key);
    assertThat(ok("audit", "--refused", "--object", "sales", "--json").lines())
        .singleElement()
        .asString()
        .contains("weir team remove", "conflict");
    assertThat(ok("audit", "--since", "2999-01-01").lines()).hasSize(2);
    assertThat(failure("audit", "--since", "lately")).contains("--since");
  }

  @Test
  void callPrintsATableOrJson() {
    String arguments = "{\"sql\": \"SELECT * FROM (VALUES ('a', 1), ('long', 200)) t(name, n)\"}";

    assertThat(ok("call", "run_sql", arguments))
        .startsWith("name    n\n----  ---\na       1\nlong  200\n");
    assertThat(Json.MAPPER.readTree(ok("call", "list_tables", "--json")).path("tables").isArray())
        .isTrue();
  }

  @Test
  void connectDoesNotShareTheHomeFolderUnasked() throws Exception {
    ProcessBuilder atHome =
        new ProcessBuilder(WeirProcess.command("connect", "cursor")).directory(folder.toFile());
    atHome.environment().put("HOME", folder.toString());

    assertThat(WeirProcess.finish(atHome).err()).contains("all of it", "-w");
  }

  @Test
  void connectPrintsOnlyWhatIsToBePasted() {
    JsonNode cursor = Json.MAPPER.readTree(ok("connect", "cursor", "--read-only"));
    JsonNode code =
        Json.MAPPER.readTree(ok("connect", "vscode", "--url", "https://weir.example.com"));

    assertThat(cursor.at("/mcpServers/weir/args"))
        .isEqualTo(Agent.json("['stdio', '-w', %s, '--read-only=true']", folder));
    assertThat(code.at("/servers/weir"))
        .isEqualTo(
            Agent.json(
                "{type: 'http', url: 'https://weir.example.com/mcp', headers: {Authorization:"
                    + " 'Bearer ${env:WEIR_KEY}'}}"));
    assertThat(ok("connect", "codex"))
        .startsWith("[mcp_servers.weir]\ncommand = \"weir\"\nargs = [\"stdio\",");
    assertThat(failure("call", "nothing", "--read-only=true")).contains("unknown_tool");
  }

  @Test
  void aShellReadsTheClaudeCommandBackWordForWord() throws Exception {
    List<String> words = List.of("/my tools/weir", "it's $HOME `id` \"é\" * \\");
    String script = "claude() { printf '%s\\n' \"$@\"; }\n" + ClientSetup.CLAUDE.starting(words);

    Finished shell =
        WeirProcess.finish(
            new ProcessBuilder(
                "sh", Files.writeString(folder.resolve("script"), script).toString()));

    assertThat(shell.out().lines().skip(4)).isEqualTo(words);
  }

  @CanIgnoreReturnValue
  private String ok(Object... arguments) {
    Finished run = run(arguments);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  private String failure(Object... arguments) {
    Finished run = run(arguments);
    assertThat(run.status()).isNotZero();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).startsWith("weir: ").doesNotContain("Exception", "\tat ");
    return run.err();
  }

  private Finished run(Object... arguments) {
    return WeirProcess.runHere(
        Stream.concat(Arrays.stream(arguments), Stream.of("-w", folder)).toArray());
  }
}
