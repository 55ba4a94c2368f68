package dev.weir.datasets;

import dev.weir.access.AccessLevel;
import dev.weir.access.Profile;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A datasets project named `shop` in a real Weir, with a clock that only the test moves.
final class Shop implements AutoCloseable {
  static final String HEADER = "project_variables: {name: shop, major_version: 1}\n";
  static final String CATALOG = "get_data_catalog_from_shop";
  static final String PARAMETERS = "get_dataset_parameters_from_shop";
  static final String RESULTS = "get_dataset_results_from_shop";

  private final Path folder;
  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
  private final TestWeir weir;

  /// In `files`, a line `--- path` starts each file.
  Shop(Path folder, String files) {
    this(folder, files, Map.of());
  }

  Shop(Path folder, String files, Map<String, String> settings) {
    this.folder = folder;
    edit(files);
    weir = new TestWeir(folder, settings, now::get);
  }

  /// Writes files, and lets the time pass in which Weir notices.
  void edit(String files) {
    pass(Duration.ofSeconds(1));
    for (String file : files.split("(?m)^--- ", -1)) {
      if (!file.isBlank()) {
        String[] nameAndText = file.split("\n", 2);
        Path path = folder.resolve(nameAndText[0]);
        try {
          Files.createDirectories(path.getParent());
          Files.setLastModifiedTime(
              Files.writeString(path, nameAndText[1]), FileTime.from(now.get()));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  void pass(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  Datasets datasets() {
    return weir.weir().datasets().orElseThrow();
  }

  Agent owner() {
    return weir.owner();
  }

  Agent guest() {
    return weir.agent(Caller.GUEST, Door.HTTP);
  }

  Agent user(String name, AccessLevel level, String fields) {
    Agent agent = weir.user(name, Role.READER);
    change(agent, level, fields);
    return agent;
  }

  void change(Agent user, AccessLevel level, String fields) {
    new Users(weir.weir().store())
        .describe(
            (Caller.User) user.call().caller(),
            new Profile(level, (ObjectNode) Agent.json(fields)));
  }

  static JsonNode result(Agent agent, String dataset, String selections) {
    return agent.ask(
        RESULTS, "{dataset: %s, parameters: %s}", dataset, Agent.json(selections).toString());
  }

  /// The first cell after the row number, as text.
  static String cell(Agent agent, String dataset, String selections) {
    return result(agent, dataset, selections).at("/data/0/1").asString();
  }

  static String refusal(Agent agent, String dataset, String selections) {
    return agent.refusal(
        RESULTS, "{dataset: %s, parameters: %s}", dataset, Agent.json(selections).toString());
  }

  static JsonNode cascade(Agent agent, String dataset, String selection) {
    return agent
        .ask(
            PARAMETERS,
            "{dataset: %s, selected_ids: %s}",
            dataset,
            Agent.json(selection).toString())
        .path("parameters");
  }

  /// A parameter at its default.
  static JsonNode widget(Agent agent, String name) {
    return agent
        .ask(CATALOG, "{}")
        .path("parameters")
        .valueStream()
        .filter(each -> each.path("name").asString().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static List<String> optionIds(JsonNode widget) {
    return widget.path("options").findValuesAsString("id");
  }

  @Override
  public void close() {
    weir.close();
  }
}
