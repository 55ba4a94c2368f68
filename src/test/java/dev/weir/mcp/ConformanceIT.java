package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.weir.http.HttpDoor;
import dev.weir.testing.Relay;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// The official conformance suite against the HTTP door, which serves Weir's tools and the
/// [ConformanceFixtures]. `.ci/install.d/mcp-clients.sh` installs the suite.
@Timeout(300)
class ConformanceIT {
  private static final String KEY = "conformance";

  /// Every scenario has this check, which holds each message against the protocol's schema.
  private static final String SCHEMA_CHECK = "wire-schema-valid";

  private record Scenario(String name, JsonNode checks) {
    static Scenario in(Path folder) {
      return new Scenario(
          folder.getFileName().toString().replaceAll("^server-|-\\d{4}-\\d\\d-\\d\\dT.*", ""),
          Json.MAPPER.readTree(folder.resolve("checks.json")));
    }

    boolean passedAnything() {
      return checksThatEnded("SUCCESS").anyMatch(check -> !check.equals(SCHEMA_CHECK));
    }

    /// As `not-applicable.txt` would name them. Naming a scenario does not excuse its messages.
    Stream<String> shortfalls() {
      Stream<String> missed =
          checksThatEnded("FAILURE", "WARNING")
              .filter(check -> passedAnything() || check.equals(SCHEMA_CHECK))
              .map(check -> name + ":" + check);
      return passedAnything() ? missed : Stream.concat(Stream.of(name), missed);
    }

    private Stream<String> checksThatEnded(String... statuses) {
      return checks
          .valueStream()
          .filter(check -> List.of(statuses).contains(check.path("status").asString()))
          .map(check -> check.path("id").asString());
    }
  }

  @TempDir private Path workspace;
  @TempDir private Path reports;
  private Relay relay;

  @ParameterizedTest
  @CsvSource({"2025-11-25, 14", "2026-07-28, 19"})
  void eachScenarioPassesOrIsNamedAsNotApplicable(String version, int passing) throws Exception {
    String summary = runScenariosOf(version);

    List<Scenario> scenarios;
    try (Stream<Path> folders = Files.list(reports)) {
      scenarios = folders.map(Scenario::in).toList();
    }
    assertThat(scenarios).as(summary).hasSameSizeAs(scenariosTagged(version));
    assertThat(scenarios.stream().flatMap(Scenario::shortfalls))
        .as(summary)
        .containsExactlyInAnyOrderElementsOf(notApplicable(versions -> versions.contains(version)));
    assertThat(scenarios).filteredOn(Scenario::passedAnything).hasSize(passing);
    // The suite would take the refusal of a missing fixture for that tool's answer.
    assertThat(scenarios)
        .filteredOn(scenario -> scenario.shortfalls().findAny().isEmpty())
        .noneMatch(scenario -> scenario.checks().toString().contains("unknown_tool"));
  }

  @Test
  void eachScenarioOfAnExtensionIsNamed() throws Exception {
    assertThat(scenariosTagged("extension"))
        .containsExactlyInAnyOrderElementsOf(notApplicable(List::isEmpty));
  }

  /// Returns the suite's summary.
  private String runScenariosOf(String version) throws IOException, InterruptedException {
    try (TestWeir weir = new TestWeir(workspace, Map.of("port", "0"));
        HttpDoor door =
            new HttpDoor(
                weir.weir().settings(),
                ConformanceFixtures.beside(
                    weir.weir().toolbox(Door.HTTP).all(), this::awaitProgress),
                key -> key.equals(KEY) ? Optional.of(Caller.OWNER) : Optional.empty(),
                weir.weir().exports());
        Relay opened = new Relay(door.endpoint())) {
      relay = opened;
      String url = relay.address() + HttpTransport.PATH;
      return suite(
              "server",
              "--url",
              url,
              "--suite",
              "all",
              "--spec-version",
              version,
              "-o",
              reports.toString())
          .replaceFirst("(?s).*=== SUMMARY ===", "");
    }
  }

  /// The suite wants three notifications before the result.
  private void awaitProgress() {
    Pattern progress = Pattern.compile("notifications/progress");
    await().forever().until(() -> progress.matcher(relay.answered()).results().count() >= 3);
  }

  private static List<String> scenariosTagged(String tag) throws IOException, InterruptedException {
    return Pattern.compile("- (\\S+) \\[.*" + tag)
        .matcher(suite("list", "--server"))
        .results()
        .map(line -> line.group(1))
        .toList();
  }

  private static List<String> notApplicable(Predicate<List<String>> versions) throws IOException {
    return Resources.readLines(
            Resources.getResource(ConformanceIT.class, "not-applicable.txt"), UTF_8)
        .stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(Splitter.on(' ').omitEmptyStrings()::splitToList)
        .filter(words -> versions.test(words.subList(1, words.size())))
        .map(List::getFirst)
        .toList();
  }

  /// Its status tells nothing, as it counts what does not apply as failed.
  private static String suite(String... arguments) throws IOException, InterruptedException {
    ProcessBuilder node =
        new ProcessBuilder(
            "/opt/weir-node/bin/node", "--import=./with-key.js", "node_modules/.bin/conformance");
    node.command().addAll(List.of(arguments));
    node.environment().put("WEIR_KEY", KEY);
    WeirProcess.Finished run =
        WeirProcess.finish(node.directory(Path.of("src/test/clients").toFile()));
    return run.out() + run.err();
  }
}
