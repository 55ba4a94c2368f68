package dev.weir.limits;

import static dev.weir.limits.Inputs.joined;
import static dev.weir.limits.Inputs.nested;
import static dev.weir.limits.SmallWeir.WORKS;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lakehouse.Xlsx;
import dev.weir.limits.SmallWeir.Rendering;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Inputs at and past the limits, given to real processes with a small heap.
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsIT {
  /// Tried with `-Dlimits.all=true`, as each takes several seconds.
  private static final Set<String> SLOW =
      Set.of("Columns of a file", "Views that read one another");

  @TempDir private static Path folder;
  private static SmallWeir weir;
  private static Inputs inputs;

  @BeforeAll
  static void start() throws IOException {
    weir = new SmallWeir(folder);
    inputs = new Inputs(weir);
  }

  @AfterAll
  static void stop() {
    weir.close();
  }

  static Stream<Boundary> boundaries() {
    return Boundary.all()
        .filter(boundary -> Boolean.getBoolean("limits.all") || !SLOW.contains(boundary.what()));
  }

  @ParameterizedTest
  @MethodSource("boundaries")
  void theLimitWorksAndMoreIsRefused(Boundary boundary) throws Exception {
    Limit limit = Limit.on(boundary.what());
    int size = Math.toIntExact(limit.value());
    assertThat(boundary.attempt().with(inputs, size - boundary.margin()))
        .as(boundary.what())
        .isEqualTo(WORKS);
    assertThat(boundary.attempt().with(inputs, size + Math.max(1, boundary.margin())))
        .as(boundary.what())
        .startsWith(limit.code())
        .contains(boundary.saying());
  }

  /// Such a client is still sending when the answer is ready.
  @ParameterizedTest
  @MethodSource("dev.weir.limits.Boundary#bodies")
  void aBodyFarPastTheLimitIsToldWhy(Boundary boundary) throws Exception {
    assertThat(boundary.attempt().with(inputs, 15 << 20))
        .startsWith(Limit.on(boundary.what()).code())
        .contains(boundary.saying());
  }

  @Test
  void verticesAreLimitedByTheHeap() throws Exception {
    int limit = 6_700_000 / 1024 * SmallWeir.HEAP_MEGABYTES;

    assertThat(inputs.summarise("", "Polygon", comb(limit / 100 * 95))).isEqualTo(WORKS);
    assertThat(inputs.summarise("", "Polygon", comb(limit)))
        .startsWith("too_large")
        .contains("vertices");
  }

  private static String comb(int vertices) {
    return "[[0,1],"
        + joined(vertices, ",", index -> "[" + index + "e-7," + index % 2 + "e-7]")
        + ",[1,1],[0,1]]";
  }

  @Test
  void stacItemsAreLimitedByTheHeap() throws Exception {
    // As many values as an item of Sentinel-2 has.
    Object values = nCopies(500, Map.of("key", "some twenty characters here"));
    int pages = 3000 * SmallWeir.HEAP_MEGABYTES / 1024 / 50;

    assertThat(inputs.describe(inputs.stac(pages * 4 / 5, 50, Agent.json("%s", values))))
        .isEqualTo(WORKS);
    assertThat(inputs.describe(inputs.stac(pages * 4, 50, Agent.json("%s", values))))
        .startsWith("too_large")
        .contains("this server's memory");
  }

  @Test
  void aRefusalQuotesOnlyTheEndsOfALongArgument() throws Exception {
    assertThat(inputs.ask(Inputs.chain(1, 0), "metrics: [%s]", "x".repeat(1 << 20)))
        .hasSizeLessThan((int) Limit.on("Characters of a refusal").value())
        .startsWith("unknown_metric")
        .endsWith("Its metrics are: m0.");
  }

  /// An input that would take far more time, stack or memory than its size suggests.
  record Costly(String what, String outcome, Callable<String> attempt) {
    @Override
    public String toString() {
      return what;
    }
  }

  @ParameterizedTest
  @MethodSource
  void costlyInputsAreRefusedOrAnswered(Costly input) throws Exception {
    assertThat(input.attempt().call()).as(input.what()).contains(input.outcome());
  }

  static Stream<Costly> costlyInputsAreRefusedOrAnswered() {
    String cases = nested(12, "CASE ", "v", " WHEN 1 THEN 1 WHEN 2 THEN 2 END");
    String triangle = "[[0,0],[1,0],[1,1],[0,0]]";
    Random random = new Random(1);
    return Stream.of(
        new Costly("pivots", "too_large", () -> weir.sql("SELECT " + "pivot ".repeat(33_000))),
        new Costly(
            "pivot columns",
            "sql_error",
            () ->
                weir.sql(
                    "PIVOT (FROM nowhere("
                        + "1 ".repeat(50_000)
                        + ")) ON a"
                        + ",a".repeat(49_000))),
        new Costly("open calls", "brackets", () -> weir.sql("FROM " + "ST_Read(".repeat(24_000))),
        new Costly(
            "the deepest SQL that parses", WORKS, () -> weir.sql("SELECT 1" + " + 1".repeat(525))),
        new Costly(
            "a formula too deep for the engine",
            "query_failed",
            () -> inputs.askFor("sum(f0)", nested(300, "1 / (", "v", ")"))),
        new Costly(
            "the deepest sql_query that parses",
            "deeply nested",
            () -> weir.queryDataset("SELECT a" + " + 1".repeat(525) + " FROM result")),
        new Costly("a deep schema", WORKS, LimitsIT::createDeepTable),
        new Costly("CASE in CASE", "repeats x", () -> weir.sql("SELECT " + cases)),
        new Costly("CASE in CASE in a model", "repeats x", () -> inputs.askFor("sum(f0)", cases)),
        new Costly("a metric of itself", "invalid_model", () -> inputs.askFor("m0 + m0", "v")),
        new Costly("a field of itself", "invalid_model", () -> inputs.askFor("sum(f0)", "f0 + f0")),
        new Costly(
            "a vast exponent",
            "invalid_request",
            () ->
                inputs.ask(
                    Inputs.chain(1, 0),
                    "metrics: ['m0'], filters: [{field: 'D0.f0', op: '=', value: 1e999999999}]")),
        new Costly(
            "a macro without end", "nest deeper", () -> weir.render(Rendering.RECURSION, -1)),
        new Costly(
            "aliases of aliases",
            "aliases written out",
            () ->
                inputs.publishYaml(
                    "[&a0 [x]"
                        + joined(
                            60, "", index -> ", &a%d [*a%d, *a%2$d]".formatted(index + 1, index))
                        + "]")),
        new Costly(
            "aliases of a long text",
            "aliases written out",
            () -> inputs.publishYaml("[&a " + "x".repeat(100_000) + ", *a".repeat(50_000) + "]")),
        new Costly(
            "aliases as a key",
            "Non scalar key",
            () ->
                inputs.publishYaml(
                    "[&a0 [x]"
                        + joined(
                            60, "", index -> ", &a%d [*a%d, *a%2$d]".formatted(index + 1, index))
                        + ", {*a60 : 1}]")),
        new Costly(
            "merges of merges",
            WORKS,
            () ->
                inputs.publishYaml(
                    "[&a0 {k: 1}"
                        + joined(
                            60,
                            "",
                            index -> ", &a%d {<<: [*a%d, *a%2$d]}".formatted(index + 1, index))
                        + "]")),
        new Costly(
            "endless YAML brackets", "nests deeper", () -> inputs.publishYaml("[".repeat(100_000))),
        new Costly(
            "a chunk beyond the heap",
            "too_large",
            () ->
                weir.call(
                    "read_region", "{uri: %s}", inputs.zarr(List.of(2, 2), List.of(8000, 8000)))),
        new Costly(
            "empty objects in metadata",
            "too_large",
            () ->
                inputs.describe(
                    weir.write(
                            "empty.json",
                            "{\"stac_version\":\"1.0.0\",\"a\":["
                                + "{},".repeat(4_000_000)
                                + "{}]}")
                        .toString())),
        new Costly(
            "a scribble",
            "crosses itself",
            () ->
                inputs.summarise(
                    "",
                    "Polygon",
                    "["
                        + joined(
                            50_000,
                            ",",
                            _ -> "[" + random.nextDouble() + "," + random.nextDouble() + "]")
                        + "]")),
        new Costly(
            "one polygon many times",
            WORKS,
            () ->
                inputs.summarise("", "MultiPolygon", joined(5000, ",", _ -> "[" + triangle + "]"))),
        new Costly(
            "one hole many times",
            WORKS,
            () -> inputs.summarise("", "Polygon", joined(5000, ",", _ -> triangle))),
        new Costly(
            "a workbook that expands",
            "more than Weir reads",
            () -> workbook(new Xlsx().with(" ".repeat(17 << 20)), "n~1")),
        new Costly(
            "a vast number in a cell",
            WORKS,
            () ->
                workbook(
                    new Xlsx(), "n~1E999999999|~1E-999999999@#14~1E999999999@0000~1E999999999@0%")),
        new Costly(
            "a cell far to the right",
            "damaged",
            () -> workbook(new Xlsx(), "n~<></c><c r='ZZZZZZ2'><v>1</v>")));
  }

  private static String createDeepTable() throws IOException, InterruptedException {
    int levels = 320;
    String type =
        joined(
                levels,
                "",
                index ->
                    "{\"type\":\"struct\",\"fields\":[{\"id\":%d,\"name\":\"a\",\"required\":false,\"type\":"
                        .formatted(index + 1))
            + "\"int\""
            + "}]}".repeat(levels);
    return inputs.toCatalog("/namespaces/n/tables", "{\"name\":\"deep\",\"schema\":" + type + "}");
  }

  private static String workbook(Xlsx workbook, String rows) throws IOException {
    return inputs.load(".xlsx", workbook.sheet("a", "visible", rows).bytes());
  }
}
