package dev.weir.limits;

import static dev.weir.limits.Inputs.PING;
import static dev.weir.limits.Inputs.chain;
import static dev.weir.limits.Inputs.each;
import static dev.weir.limits.Inputs.joined;
import static dev.weir.limits.Inputs.model;
import static dev.weir.limits.Inputs.nested;
import static dev.weir.limits.Inputs.padded;
import static dev.weir.limits.SmallWeir.WORKS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;

import com.google.common.collect.Maps;
import dev.weir.limits.SmallWeir.Rendering;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// How to make an input of any size for one [Limit].
///
/// @param margin how far to either side of the limit the sizes lie, where an input has more than
///   the part that is counted here. Without one, they are the limit and one more
/// @param saying part of the refusal, which shows that it is this limit's
record Boundary(String what, int margin, String saying, Attempt attempt) {
  @FunctionalInterface
  interface Attempt {
    String with(Inputs inputs, int size) throws IOException, InterruptedException;
  }

  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String SQUARE = "[[0,0],[1,0],[1,1],[0,1],[0,0]]";

  Boundary(String what, String saying, Attempt attempt) {
    this(what, 0, saying, attempt);
  }

  @Override
  public String toString() {
    return what;
  }

  static Stream<Boundary> all() {
    return Stream.of(
            bodies(),
            requests(),
            yaml(),
            sql(),
            models(),
            questions(),
            templates(),
            grids(),
            files(),
            catalog())
        .flatMap(boundaries -> boundaries);
  }

  static Stream<Boundary> bodies() {
    return Stream.of(
        new Boundary(
            "A line on stdio", "2 MiB", (in, size) -> in.weir().overStdio(padded(PING, size))),
        new Boundary(
            "A body at `/mcp`", "2 MiB", (in, size) -> in.weir().post("/mcp", padded(PING, size))),
        new Boundary(
            "A body of the REST API",
            "2 MiB",
            (in, size) ->
                in.weir().post("/api/squirrels/v0/project/p/v1/dataset/d", padded("{}", size))),
        new Boundary(
            "A body of the console",
            "2 MiB",
            (in, size) -> in.weir().post("/console/api/session/state", padded("{}", size))),
        new Boundary(
            "A body of the Iceberg catalog",
            "at most",
            (in, size) ->
                in.toCatalog("/namespaces/n/properties", padded("{\"updates\":{}}", size))));
  }

  private static Stream<Boundary> requests() {
    return Stream.of(
        new Boundary(
            "A log-in form",
            "more than",
            (in, size) ->
                signIn(in, "/api/squirrels/v0/auth/login", "username=nobody&password=", size)),
        new Boundary(
            "A form for a catalog token",
            "at most",
            (in, size) ->
                signIn(
                    in,
                    "/iceberg/v1/oauth/tokens",
                    "grant_type=client_credentials&client_id=a&client_secret=",
                    size)),
        new Boundary(
            "The URL and headers",
            500,
            "Large",
            (in, size) -> in.weir().post("/mcp", PING, "X-Long", "x".repeat(size))),
        new Boundary(
            "Characters of a path",
            "characters",
            (in, size) -> {
              String uri = in.smallZarr();
              return in.describe("." + "/".repeat(size - uri.length() - 1) + uri);
            }),
        new Boundary(
            "Levels of JSON",
            "nesting depth",
            (in, size) -> in.pingWith(nested(size - 2, "[", "", "]"))),
        new Boundary(
            "Digits of a number in JSON",
            "Number value length",
            (in, size) -> in.pingWith("9".repeat(size))));
  }

  /// A form that is found to hold the wrong secret has been read.
  private static String signIn(Inputs in, String path, String start, int size)
      throws IOException, InterruptedException {
    String outcome =
        in.weir().post(path, start + "x".repeat(size - start.length()), "Content-Type", FORM);
    return outcome.startsWith("401") ? WORKS : outcome;
  }

  private static Stream<Boundary> yaml() {
    return Stream.of(
        new Boundary(
            "Levels of YAML",
            "nests deeper",
            (in, size) -> in.publishYaml(nested(size, "[", "", "]"))),
        new Boundary(
            "Digits of a number in YAML", "digits", (in, size) -> in.publishYaml("9".repeat(size))),
        new Boundary(
            "Values, with aliases written out",
            1000,
            "values",
            (in, size) ->
                in.publishYaml(
                    "[&a [" + "1,".repeat(999) + "]" + ", *a".repeat(size / 1000 - 1) + "]")),
        new Boundary(
            "Characters, with aliases written out",
            1000,
            "characters",
            (in, size) ->
                in.publishYaml("[&a " + "x".repeat(1000) + ", *a".repeat(size / 1000 - 1) + "]")),
        new Boundary(
            "Aliases of lists and maps",
            "aliases",
            (in, size) -> in.publishYaml("[&a []" + ", *a".repeat(size) + "]")));
  }

  private static Stream<Boundary> sql() {
    return Stream.of(
        new Boundary(
            "Characters of a statement",
            "characters",
            (in, size) -> in.weir().sql(padded("SELECT 1", size))),
        new Boundary(
            "Brackets inside one another",
            "brackets",
            (in, size) -> in.weir().sql("SELECT " + nested(size, "abs(", "1", ")"))),
        new Boundary(
            "Operators in a chain, such as `a + b + c`",
            35,
            "nests deeper",
            (in, size) -> in.weir().sql("SELECT 1" + " + 1".repeat(size))),
        new Boundary("Views that read one another", "deep", Boundary::stackViews),
        new Boundary(
            "Pivots in a statement",
            "times",
            (in, size) ->
                in.weir()
                    .sql(
                        joined(size, " UNION ALL ", _ -> "FROM (PIVOT (SELECT 1 a) ON a IN (1))"))),
        new Boundary(
            "Pivot columns without an `IN` list",
            "without a list",
            (in, size) ->
                in.weir().sql(joined(size, " UNION ALL ", _ -> "FROM (PIVOT (SELECT 1 a) ON a)"))),
        new Boundary(
            "Values of such a column",
            "columns",
            (in, size) -> in.weir().sql("PIVOT range(" + size + ") ON range")),
        new Boundary(
            "Files that a statement reads",
            "times",
            (in, size) ->
                in.weir()
                    .sql(
                        String.join(
                            " UNION ALL ",
                            nCopies(size, "FROM read_geo('" + in.smallZarr() + "')")))),
        new Boundary(
            "Rows shown",
            "limit",
            (in, size) ->
                in.weir().call("run_sql", "{sql: %s, limit: %s}", "FROM range(200000)", size)),
        new Boundary(
            "Characters of a dataset's `sql_query`",
            "longer",
            (in, size) -> in.weir().queryDataset(padded("SELECT a FROM result", size))),
        new Boundary(
            "Levels of a `sql_query`",
            3,
            "nested",
            (in, size) ->
                in.weir()
                    .queryDataset("SELECT " + nested(size, "abs(", "a", ")") + " FROM result")));
  }

  private static String stackViews(Inputs in, int views) throws IOException, InterruptedException {
    String name = in.weir().newName() + "_";
    String outcome = WORKS;
    for (int view = 0; view < views && outcome.equals(WORKS); view++) {
      outcome =
          in.weir()
              .sql(
                  "CREATE TEMP VIEW "
                      + name
                      + view
                      + (view == 0 ? " AS SELECT 1" : " AS FROM " + name + (view - 1)));
    }
    return outcome.equals(WORKS) ? in.weir().sql("FROM " + name + (views - 1)) : outcome;
  }

  private static Stream<Boundary> models() {
    return Stream.of(
        new Boundary(
            "A model, as JSON",
            500,
            "larger",
            (in, size) -> in.publish(chain(1, 0).put("description", "x".repeat(size)))),
        new Boundary("Datasets", "the limit is", (in, size) -> in.publish(chain(size, 0))),
        new Boundary(
            "Fields of a dataset",
            "the limit is",
            (in, size) -> in.publish(model(nCopies(size, "v"), List.of("sum(v)")))),
        new Boundary("Relationships", "the limit is", (in, size) -> in.publish(chain(8, size))),
        new Boundary(
            "Metrics of a model",
            "the limit is",
            (in, size) -> in.publish(model(List.of("v"), nCopies(size, "sum(v)")))),
        new Boundary(
            "Characters of an expression",
            "characters",
            (in, size) -> in.askFor(padded("sum(v", size - 1) + ")", "v")),
        new Boundary(
            "Operators in a chain of an expression",
            35,
            "nests deeper",
            (in, size) -> in.askFor("sum(f0)", "v" + " + 1".repeat(size))),
        new Boundary(
            "Characters of the fields that a metric reads, counting each use",
            "written out",
            (in, size) ->
                in.askFor(
                    "sum(f0" + " + f0".repeat(Math.ceilDiv(size, 4000) - 1) + ")",
                    padded("abs(v", 3999) + ")")),
        new Boundary(
            "Relationships in a path",
            "four relationships",
            (in, size) ->
                in.ask(
                    chain(size + 1, size),
                    "metrics: ['m0'], dimensions: [{field: %s}]",
                    "D" + size + ".f0")));
  }

  private static Stream<Boundary> questions() {
    return Stream.of(
        new Boundary(
            "Metrics of a question",
            "'metrics'",
            (in, size) ->
                in.ask(
                    model(List.of("v"), each(size, index -> "sum(v + " + index + ")")),
                    "metrics: %s",
                    each(size, index -> "m" + index))),
        new Boundary(
            "Dimensions of a question",
            "'dimensions'",
            (in, size) ->
                in.ask(
                    model(each(size, index -> "v + " + index), List.of("sum(v)")),
                    "metrics: ['m0'], dimensions: %s",
                    each(size, index -> Map.of("field", "D0.f" + index)))),
        new Boundary(
            "Filters of a question",
            "'filters'",
            (in, size) ->
                in.ask(
                    chain(1, 0),
                    "metrics: ['m0'], filters: %s",
                    each(
                        size,
                        index -> Agent.json("{field: 'D0.f0', op: '!=', value: %s}", -index)))),
        new Boundary(
            "Values of a filter",
            "values",
            (in, size) ->
                in.ask(
                    chain(1, 0),
                    "metrics: ['m0'], filters: [{field: 'D0.f0', op: 'in', values: %s}]",
                    each(size, index -> index))));
  }

  private static Stream<Boundary> templates() {
    return Stream.of(
        new Boundary(
            "Characters of the output, or of one text",
            "characters",
            (in, size) -> in.weir().render(Rendering.TEXT, size)),
        new Boundary(
            "Items of a list", "items", (in, size) -> in.weir().render(Rendering.LIST, size)),
        new Boundary(
            "Digits of an integer",
            10,
            "digits",
            (in, size) -> in.weir().render(Rendering.DIGITS, size)),
        new Boundary(
            "Steps",
            100_000,
            "steps",
            (in, size) -> in.weir().render(Rendering.LOOP_IN_LOOP, (int) Math.sqrt(size))));
  }

  private static Stream<Boundary> grids() {
    return Stream.of(
        new Boundary(
            "Dimensions of an array",
            "dimensions",
            (in, size) -> in.describe(in.zarr(nCopies(size, 2), nCopies(size, 2)))),
        new Boundary(
            "Steps along a dimension",
            "steps",
            (in, size) -> in.describe(in.zarr(List.of(2, size), List.of(2, 1000)))),
        new Boundary(
            "A chunk or tile, as declared",
            "chunks",
            (in, size) -> in.describe(in.zarr(List.of(2, 2), List.of(1, size)))),
        new Boundary(
            "STAC items", "items", (in, size) -> in.describe(in.stac(1, size, Agent.json("0")))),
        new Boundary(
            "STAC pages or catalogues",
            "pages",
            (in, size) -> in.describe(in.stac(size, 1, Agent.json("0")))),
        new Boundary(
            "Attribute columns",
            "attributes",
            (in, size) ->
                in.summarise(
                    joined(size, ",", index -> "\"a" + index + "\":1"), "Polygon", SQUARE)),
        new Boundary(
            "Rows of a chart",
            "rows",
            (in, size) -> chart(in, "kind: 'line'", "range AS x, 1 AS y", size)),
        new Boundary(
            "Series",
            "colours",
            (in, size) ->
                chart(in, "kind: 'line', color: 'z'", "1 AS x, 1 AS y, 's' || range AS z", size)),
        new Boundary(
            "Bars",
            "bars",
            (in, size) -> chart(in, "kind: 'bar'", "'b' || range AS x, 1 AS y", size)));
  }

  private static String chart(Inputs in, String arguments, String columns, int rows)
      throws IOException, InterruptedException {
    String name = in.weir().newName();
    String _ =
        in.weir()
            .sql("CREATE TEMP TABLE %s AS SELECT %s FROM range(%d)".formatted(name, columns, rows));
    return in.weir().call("show_chart", "{name: %s, x: 'x', y: 'y', " + arguments + "}", name);
  }

  private static Stream<Boundary> files() {
    return Stream.of(
        new Boundary(
            "Columns of a file",
            "columns",
            (in, size) ->
                in.load(
                    ".csv",
                    (joined(size, ",", index -> "c" + index) + "\n" + joined(size, ",", _ -> "1"))
                        .getBytes(UTF_8))),
        new Boundary(
            "Characters of a row of delimited text",
            100,
            "longer",
            (in, size) -> in.load(".csv", ("k,v\n1," + "x".repeat(size)).getBytes(UTF_8))));
  }

  private static Stream<Boundary> catalog() {
    return Stream.of(
        new Boundary(
            "Characters of a name",
            "characters",
            (in, size) -> in.createNamespace(List.of("n".repeat(size)), Map.of())),
        new Boundary(
            "Properties of a namespace",
            "properties",
            (in, size) ->
                in.createNamespace(
                    List.of(in.weir().newName()),
                    Maps.toMap(each(size, index -> "p" + index), _ -> "x"))),
        new Boundary(
            "Characters of a property's text",
            "text",
            (in, size) ->
                in.createNamespace(List.of(in.weir().newName()), Map.of("p", "x".repeat(size)))));
  }
}
