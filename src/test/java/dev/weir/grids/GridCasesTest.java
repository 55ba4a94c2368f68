package dev.weir.grids;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Runs the cases whose answers come from xarray, GDAL, cftime, PROJ and GEOS. The README beside
/// them gives the rules of matching.
class GridCasesTest {
  static final Path CASES = Path.of("src/test/resources/cases").toAbsolutePath();

  private static final List<TestWeir> STARTED = new ArrayList<>();

  @AfterAll
  static void stop() {
    STARTED.forEach(TestWeir::close);
  }

  @TestFactory
  Stream<DynamicTest> grids() throws IOException {
    return cases("grids");
  }

  @TestFactory
  Stream<DynamicTest> encodings() throws IOException {
    return cases("encodings");
  }

  private static Stream<DynamicTest> cases(String name) throws IOException {
    Path folder = CASES.resolve(name);
    STARTED.add(new TestWeir(folder, Map.of("allow_path", "data")));
    Agent agent = STARTED.getLast().owner();
    return Files.readAllLines(folder.resolve("cases.jsonl")).stream()
        .map(Json.MAPPER::readTree)
        .map(
            each -> DynamicTest.dynamicTest(each.get("name").asString(), () -> check(agent, each)));
  }

  private static void check(Agent agent, JsonNode test) {
    String name = test.get("name").asString();
    String tool = test.get("tool").asString();
    JsonNode expect = test.get("expect");
    ObjectNode arguments = (ObjectNode) test.get("arguments");
    if (expect.has("error")) {
      String refusal = agent.refusal(tool, "%s", arguments);
      assertThat(refusal).as(name).doesNotStartWith("internal");
      expect
          .path("mentions")
          .forEach(word -> assertThat(refusal).as(name).containsIgnoringCase(word.asString()));
      return;
    }
    if (Stream.of("contains", "sums", "nulls").anyMatch(expect::has) && !arguments.has("limit")) {
      arguments.put("limit", 1000);
    }
    JsonNode answer = agent.ask(tool, "%s", arguments);
    double tolerance = test.path("tolerance").asDouble(0);
    List<JsonNode> rows = answer.path("rows").valueStream().toList();
    if (expect.has("result")) {
      assertThat(matches(expect.get("result"), answer, tolerance))
          .as("%s: %s in %s", name, expect.get("result"), answer)
          .isTrue();
    }
    assertThat(answer.path("columns").valueStream().limit(expect.path("columns").size()))
        .as(name)
        .containsExactlyElementsOf(expect.path("columns").values());
    expect
        .path("contains")
        .forEach(
            wanted ->
                assertThat(rows.stream().anyMatch(row -> matches(wanted, row, tolerance)))
                    .as("%s: a row %s", name, wanted)
                    .isTrue());
    expect
        .path("sums")
        .forEachEntry(
            (column, sum) ->
                assertThat(rows.stream().mapToDouble(row -> row.get(column).asDouble(0)).sum())
                    .as("%s: the sum of %s", name, column)
                    .isCloseTo(
                        sum.asDouble(), within(tolerance * Math.max(1, Math.abs(sum.asDouble())))));
    expect
        .path("nulls")
        .forEachEntry(
            (column, count) ->
                assertThat(rows.stream().filter(row -> row.get(column).isNull()).count())
                    .as("%s: nulls in %s", name, column)
                    .isEqualTo(count.asLong()));
    if (expect.has("warns")) {
      assertThat(answer.get("warnings")).as(name).isNotEmpty();
    }
  }

  private static boolean matches(JsonNode want, JsonNode got, double tolerance) {
    if (want.isObject()) {
      return want.propertyStream()
          .allMatch(each -> matches(each.getValue(), got.path(each.getKey()), tolerance));
    }
    if (want.isArray()) {
      return got.isArray()
          && want.size() == got.size()
          && IntStream.range(0, want.size())
              .allMatch(each -> matches(want.get(each), got.get(each), tolerance));
    }
    return (want.isNumber() && got.isNumber())
        ? Math.abs(want.asDouble() - got.asDouble())
            <= tolerance * Math.max(1, Math.abs(want.asDouble()))
        : want.equals(got);
  }
}
