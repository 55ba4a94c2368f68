package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import dev.weir.testing.WeirProcess.Finished;
import dev.weir.tool.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import tools.jackson.databind.JsonNode;

class HelpAndJsonTest {
  private static final Pattern WORD = Pattern.compile("'([^']*)'|([^\\s)]+)");

  @TempDir private Path folder;

  static Stream<String> commands() {
    return below(Main.commandLine()).map(CommandSpec::qualifiedName);
  }

  private static Stream<CommandSpec> below(CommandLine line) {
    return Stream.concat(
        Stream.of(line.getCommandSpec()),
        line.getSubcommands().values().stream().flatMap(HelpAndJsonTest::below));
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyHelpHasExamplesThatParse(String command) {
    String help = WeirProcess.runHere((Object[]) words(command + " --help")).out();

    assertThat(help).as("Add a line to examples.txt").contains("Examples:\n");
    help.substring(help.indexOf("Examples:\n"))
        .lines()
        .skip(1)
        .takeWhile(line -> !line.isBlank())
        .filter(example -> !example.contains("weir help"))
        .map(HelpAndJsonTest::words)
        .forEach(
            words -> assertThat(Main.commandLine(words).parseArgs(words).hasSubcommand()).isTrue());
  }

  /// The arguments that a shell would hand to `weir`.
  private static String[] words(String line) {
    return WORD.matcher(line.replaceFirst(".*?(?<![\\w/])weir ", "").replaceFirst(" > .*", ""))
        .results()
        .map(word -> word.group(1) == null ? word.group(2) : word.group(1))
        .toArray(String[]::new);
  }

  @Test
  void bashCompletesCommandsAndFlags() throws Exception {
    Files.writeString(folder.resolve("weir.bash"), WeirProcess.runHere("completion").out());

    assertThat(completions("weir pub")).isEqualTo("publish");
    assertThat(completions("weir user add --platf")).isEqualTo("--platform-admin");
  }

  private String completions(String typed) throws Exception {
    String script =
        """
        . ./weir.bash; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_weir; echo "${COMPREPLY[@]}"
        """;
    return WeirProcess.finish(
            new ProcessBuilder("bash", "-c", script, "bash", typed).directory(folder.toFile()))
        .out()
        .strip();
  }

  @Test
  void fromAFileToAPublishedModelInJson() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("sales.csv"),
            "id,city,amount\n1,Ghent,2.50\n2,Ghent,4.00\n3,Liège,1.25\n");

    JsonNode loaded = json("load", file).getFirst();
    assertThat(loaded.path("rows").asInt()).isEqualTo(3);
    assertThat(loaded.path("columns").propertyNames()).containsExactly("id", "city", "amount");
    assertThat(json("refresh", "--list").getFirst().path("table").asString())
        .isEqualTo("main.sales");
    assertThat(json("refresh").getFirst().path("action").asString()).isEqualTo("unchanged");

    Path model =
        Files.writeString(
            folder.resolve("model.json"), json("draft").getFirst().path("model").toString());
    assertThat(json("check", model).getFirst().path("totals"))
        .map(JsonNode::asDouble)
        .contains(7.75);
    assertThat(json("draft", "--publish").getFirst().path("name").asString()).isEqualTo("main");
    assertThat(WeirProcess.runHere("draft", "--publish", "-w", folder).err())
        .contains("is published already");
    assertThat(json("publish", model).getFirst().path("name").asString()).isEqualTo("main");
  }

  @Test
  void listsAreTypedInJson() {
    WeirProcess.runHere("user", "add", "ana", "--role", "writer", "-w", folder);
    WeirProcess.runHere("key", "create", "ana", "-w", folder);

    JsonNode user = json("user", "list").getFirst();
    assertThat(user.path("teams")).hasToString("{\"default\":\"writer\"}");
    assertThat(user.path("platformAdmin").booleanValue()).isFalse();
    assertThat(json("team", "list").getFirst().path("members")).hasToString("{\"ana\":\"writer\"}");
    assertThat(json("key", "list").getFirst().path("expires").isNull()).isTrue();
    assertThat(json("settings"))
        .anyMatch(setting -> setting.path("flag").asString().equals("--port"));
  }

  private List<JsonNode> json(Object... arguments) {
    Finished run =
        WeirProcess.runHere(
            Stream.concat(Stream.of(arguments), Stream.of("--json", "-w", folder)).toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().lines().map(Json.MAPPER::readTree).toList();
  }
}
