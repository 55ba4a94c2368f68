package bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.mcp.Client;
import dev.weir.tool.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// Plays `tour.txt` on a site.
final class Tour {
  private static final Pattern STEP =
      Pattern.compile("(\\w+) (\\S+) ?(.*?)(?: => (\\w+) (\\S+))?(?: ## (.*))?");
  private static final Pattern VARIABLE = Pattern.compile("\\$([a-z_]+)");

  /// @param kept the name under which the answer's part at `pointer` is kept, if any
  record Step(
      String door, String name, String arguments, String kept, String pointer, String remark) {
    boolean isCommand() {
      return door.equals("weir");
    }

    String label() {
      String words =
          isCommand() ? arguments.replaceAll("^((?:add|list|create|remove)\\b)?.*", "$1") : "";
      return String.join(" ", door, name.replaceAll("\\?.*|\\$round", ""), words).strip()
          + (remark.isEmpty() ? "" : ", " + remark);
    }
  }

  private final Site site;
  private final Map<String, Client> clients;
  private final Map<String, String> variables = new HashMap<>();

  /// @param clients by the door's name in the tour
  Tour(Site site, Map<String, Client> clients) {
    this.site = site;
    this.clients = clients;
  }

  static List<Step> steps() throws IOException {
    List<Step> steps = new ArrayList<>();
    for (String line : Files.readAllLines(Bench.ROOT.resolve("bench/tour.txt"))) {
      Matcher parts = STEP.matcher(line);
      if (parts.matches()) {
        IntFunction<String> part = group -> Objects.requireNonNullElse(parts.group(group), "");
        steps.add(
            new Step(
                part.apply(1),
                part.apply(2),
                part.apply(3),
                part.apply(4),
                part.apply(5),
                part.apply(6)));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        throw new IOException("Not a step: " + line);
      }
    }
    return steps;
  }

  void define(Map<String, String> more) {
    variables.putAll(more);
  }

  /// The tools that are listed, and that no step calls.
  List<String> missed(List<Step> steps) throws IOException, InterruptedException {
    List<String> missed = new ArrayList<>();
    for (Map.Entry<String, Client> door : clients.entrySet()) {
      for (JsonNode tool : door.getValue().listTools()) {
        String name = tool.path("name").asString();
        if (steps.stream()
            .noneMatch(step -> step.door.equals(door.getKey()) && step.name.equals(name))) {
          missed.add(name);
        }
      }
    }
    return missed;
  }

  /// Returns the milliseconds that it took.
  double play(Step step) throws Exception {
    String name = filled(step.name);
    String arguments = filled(step.arguments);
    Client client = clients.get(step.door);
    if (client != null) {
      JsonNode request = Json.MAPPER.readTree(arguments);
      return Timing.millisOf(() -> keep(step, client.answer(name, request)));
    }
    if (step.isCommand()) {
      return Timing.millisOf(() -> site.weir((Object[]) (name + " " + arguments).split(" ")));
    }
    return Timing.millisOf(() -> send(step.door, name, arguments));
  }

  private void keep(Step step, JsonNode answer) {
    if (!step.kept.isEmpty()) {
      variables.put(step.kept, answer.requiredAt(step.pointer).asString());
    }
  }

  private void send(String method, String path, String body) throws IOException {
    HttpURLConnection connection = site.connect(path);
    connection.setRequestMethod(method);
    if (!body.isEmpty()) {
      connection.setRequestProperty(
          "Content-Type",
          body.startsWith("{") ? "application/json" : "application/x-www-form-urlencoded");
      connection.setDoOutput(true);
      connection.getOutputStream().write(body.getBytes(UTF_8));
    }
    try (InputStream reply = connection.getInputStream()) {
      reply.transferTo(OutputStream.nullOutputStream());
    }
  }

  private String filled(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            name ->
                Matcher.quoteReplacement(
                    requireNonNull(variables.get(name.group(1)), name.group())));
  }
}
