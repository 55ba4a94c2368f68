package bench;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/// Governed questions through each door, beside Malloy and beside the same SQL written by hand on a
/// bare DuckDB in this process. All three read the same files, and must give the same numbers.
final class SemanticSuite implements Suite {
  private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "40"));
  private static final String ONLY = System.getenv().getOrDefault("ONLY", "");
  private static final int WARM_UPS = 10;
  private static final int CALLS_TO_WARM = 600;
  private static final Duration PAUSE = Duration.ofSeconds(3);
  private static final String QUERY = "query_semantic_model";
  private static final String DISABLED = "--disabled-shortcuts";

  private static final ObjectReader RELAXED =
      Json.MAPPER
          .reader()
          .withFeatures(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES);

  /// The peers, on one workload.
  private record Peers(Connection duckdb, String tables, Process malloy) {
    List<Double> bySql(Facts.Question question) throws SQLException {
      try (Statement statement = duckdb.createStatement();
          ResultSet rows = statement.executeQuery(tables + question.sql())) {
        List<Double> values = new ArrayList<>();
        while (rows.next()) {
          values.add(rows.getDouble(rows.getMetaData().getColumnCount()));
        }
        return values;
      }
    }

    JsonNode byMalloy(Facts.Question question) throws IOException {
      malloy
          .outputWriter()
          .append(Json.MAPPER.writeValueAsString(question.malloy()) + "\n")
          .flush();
      return Json.MAPPER.readTree(requireNonNull(malloy.inputReader().readLine(), "Malloy failed"));
    }
  }

  @Override
  public void run(Bench bench) throws Exception {
    for (Facts facts : Facts.ALL.stream().filter(each -> each.label().contains(ONLY)).toList()) {
      try (Site site = new Site();
          Connection duckdb = DuckDb.open(Map.of("threads", "2"))) {
        // Weir has this on too.
        DuckDb.execute(duckdb, Sql.of("SET parquet_metadata_cache = true"));
        String rows = load(site, duckdb, "facts", facts.facts());
        String members = load(site, duckdb, "members", facts.members());
        site.weir(
            "publish",
            Files.writeString(site.folder().resolve("model.yaml"), Facts.MODEL),
            "--database",
            "bench",
            "--namespace",
            "b");
        Process malloy = startMalloy(site, Facts.MALLOY_MODEL.formatted(rows, members));
        try {
          measure(
              bench,
              site,
              facts,
              new Peers(
                  duckdb, "WITH f AS (FROM %s), m AS (FROM %s) ".formatted(rows, members), malloy));
        } finally {
          malloy.destroy();
        }
      }
    }
  }

  private static void measure(Bench bench, Site site, Facts facts, Peers peers) throws Exception {
    Facts.Question first = facts.questions().getFirst();
    Map<Boolean, List<Facts.Question>> isFollowUp =
        facts.questions().stream()
            .collect(Collectors.partitioningBy(each -> each.kind() == Facts.Kind.FOLLOW_UP));
    try (Client client = site.stdio(Era.HANDSHAKE, DISABLED, "cache,rollups")) {
      compareTwice(bench, facts.label() + ", new", client, isFollowUp.get(false), peers);
    }
    try (Client client = site.stdio(Era.HANDSHAKE, DISABLED, "cache")) {
      client.answer(QUERY, arguments(client, first));
      Thread.sleep(PAUSE);
      compareTwice(bench, facts.label() + ", follow-up", client, isFollowUp.get(true), peers);
    }
    try (Client stdio = site.stdio(Era.HANDSHAKE, DISABLED, "rollups");
        Client http = site.http(Era.HANDSHAKE, DISABLED, "rollups")) {
      compareTwice(bench, facts.label() + ", repeated, stdio", stdio, List.of(first), peers);
      compareTwice(bench, facts.label() + ", repeated, HTTP", http, List.of(first), peers);
      JsonNode arguments = arguments(stdio, first);
      bench.time(facts.label() + ", weir call", 1, 3, () -> site.weir("call", QUERY, arguments));
    }
  }

  /// On a server that has just started, and again once its JVM has had cause and time to compile.
  private static void compareTwice(
      Bench bench, String label, Client client, List<Facts.Question> questions, Peers peers)
      throws Exception {
    for (Facts.Question question : questions) {
      compare(bench, label + ", young: " + question.label(), client, question, peers);
    }
    for (Facts.Question question : questions) {
      JsonNode arguments = arguments(client, question);
      for (int call = 0; call < CALLS_TO_WARM / questions.size(); call++) {
        client.answer(QUERY, arguments);
      }
    }
    Thread.sleep(PAUSE);
    for (Facts.Question question : questions) {
      compare(bench, label + ", warm: " + question.label(), client, question, peers);
    }
  }

  /// Takes turns, so that all see the same state of the machine.
  private static void compare(
      Bench bench, String label, Client client, Facts.Question question, Peers peers)
      throws Exception {
    JsonNode arguments = arguments(client, question);
    List<Double> answered =
        client
            .answer(QUERY, arguments)
            .path("rows")
            .valueStream()
            .map(row -> row.path(row.size() - 1).asDouble())
            .toList();
    requireEqual(label, answered, peers.bySql(question));
    requireEqual(
        label,
        answered,
        peers.byMalloy(question).path("last").valueStream().map(JsonNode::asDouble).toList());
    double[][] times = new double[3][RUNS];
    for (int run = -WARM_UPS; run < RUNS; run++) {
      times[0][Math.max(run, 0)] = Timing.millisOf(() -> client.answer(QUERY, arguments));
      times[1][Math.max(run, 0)] = Timing.millisOf(() -> peers.bySql(question));
      times[2][Math.max(run, 0)] = peers.byMalloy(question).path("millis").asDouble();
    }
    double weir = Timing.of(times[0]).median();
    double sql = Timing.of(times[1]).median();
    double malloy = Timing.of(times[2]).median();
    bench.report(
        label,
        Timing.of(times[0]),
        String.format(
            Locale.ROOT,
            "%.2fx SQL's %.1f; %.2fx Malloy's %.1f",
            sql / weir,
            sql,
            malloy / weir,
            malloy));
  }

  private static void requireEqual(String label, List<Double> ours, List<Double> theirs) {
    if (ours.isEmpty()
        || ours.size() != theirs.size()
        || IntStream.range(0, ours.size())
            .anyMatch(row -> Math.abs(ours.get(row) / theirs.get(row) - 1) > 1e-12)) {
      throw new IllegalStateException("The answers differ: " + label);
    }
  }

  private static JsonNode arguments(Client client, Facts.Question question) throws Exception {
    return RELAXED.readTree(
        "{database: %s, namespace: ['b'], model: 'bench', %s}"
            .formatted(
                client.answer("list_databases", Json.object()).at("/databases/0/id"),
                question.arguments()));
  }

  private static Process startMalloy(Site site, String model) throws IOException {
    Path bench = Bench.ROOT.resolve("bench");
    Process install =
        new ProcessBuilder("sh", bench.resolve("peers-env.sh").toString(), "malloy")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String peers =
        requireNonNull(install.inputReader().readLine(), "Malloy could not be installed");
    return new ProcessBuilder(
            "node",
            bench.resolve("malloy_peer.mjs").toString(),
            peers,
            site.folder().toString(),
            model)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  /// Returns the SQL that reads the very files that Weir wrote.
  private static String load(Site site, Connection duckdb, String table, String query)
      throws Exception {
    Path source = site.folder().resolve(table + ".parquet");
    DuckDb.execute(
        duckdb, Sql.of("COPY (%s) TO %s", Sql.of(query), Sql.literal(source.toString())));
    Set<Path> before = site.dataFiles();
    site.weir("load", source, "--database", "bench", "--table", "b." + table);
    return Sql.of(
            "read_parquet([%s])",
            Sql.list(
                site.dataFiles().stream().filter(file -> !before.contains(file)).toList(),
                file -> Sql.literal(file.toString())))
        .text();
  }
}
