package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import dev.weir.tool.Refusal;
import dev.weir.tool.Toolbox;
import dev.weir.wiring.Door;
import dev.weir.wiring.Weir;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

@Command(name = "call", description = "Call one tool, as the workspace's owner.")
final class CallCommand extends WeirCommand {
  @Parameters(index = "0", paramLabel = "TOOL", description = "Such as list_databases.")
  String tool = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "JSON",
      description = "The arguments as one JSON object, or - to read it from standard input.")
  String arguments = "{}";

  @Option(names = "--json", description = "Print the answer as an agent gets it.")
  boolean wantsJson;

  @Option(names = "--admin", description = "Call a tool of /admin/mcp, such as list_teams.")
  boolean isAdmin;

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    weir.warmUp();
    JsonNode request =
        parse(arguments.equals("-") ? new String(System.in.readAllBytes(), UTF_8) : arguments);
    Toolbox tools =
        isAdmin ? weir.adminToolbox(Door.COMMAND_LINE) : weir.toolbox(Door.COMMAND_LINE);
    switch (metered("Calling", call -> tools.call(call, tool, request))) {
      case Outcome.Answer(String json) -> print(json);
      case Outcome.Abridged(String json, Object _) -> print(json);
      case Outcome.Refused refused -> throw Refusal.of(refused.code(), "%s", refused.text());
    }
  }

  private void print(String json) {
    out().print(wantsJson ? json + "\n" : AnswerText.of(Json.MAPPER.readTree(json)));
  }

  private static JsonNode parse(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JacksonException e) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "The arguments are not JSON: %s.",
              e.getOriginalMessage())
          .next("Write one object inside single quotes, such as '{\"limit\": 5}'.");
    }
  }
}
