package dev.weir.faults;

import static dev.weir.faults.Change.GONE;
import static java.util.stream.Collectors.joining;

import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Thinks up a change of any [Kind] for a site. What it needs first is made at once.
final class Changes {
  private static final String MODEL =
      """
      {semantic_model: [{name: %s, description: %s, ai_context: 'Ask away.',
        datasets: [{name: 'orders', source: 'lakehouse.main.orders', primary_key: ['id'],
          fields: [{name: 'id', expression: 'id'}, {name: 'amount', expression: 'amount'}]}],
        metrics: [{name: 'total', description: 'Unit: euro.', expression: 'SUM(orders.amount)'}]}]}
      """;

  private static final int ROWS = 3;

  /// Makes a data file span several blocks of a disk.
  private static final int PADDING_BYTES = 4000;

  private static final int EXPORTED_ROWS = 20_000;

  private final Site site;
  private final Random random;

  /// Goes into each change's names and values, so that no two can be taken for each other.
  private int number;

  Changes(Site site, Random random) throws IOException, InterruptedException {
    this.site = site;
    this.random = random;
    site.make(load("shop", "orders"));
    site.make(load("shop", "prices"));
  }

  Change next(Kind kind) throws IOException, InterruptedException, SQLException {
    site.clearOutputs();
    number++;
    return switch (kind) {
      case FIRST_LOAD -> firstLoad();
      case LOAD_DATABASE -> load("side" + number, "orders");
      case LOAD_TABLE -> load("shop", "extra" + number);
      case APPEND -> append();
      case REPLACE -> load("shop", "orders", "--replace");
      case REFRESH -> refresh();
      case PUBLISH -> publish("sales");
      case BUILD -> build();
      case MAINTAIN -> maintain();
      case BACKUP -> backup();
      case RESTORE -> restore();
      case PUBLISH_BY_TOOL -> publishByTool("model" + number);
      case SHARE -> share("share" + number);
      case DELETE_SHARE -> deleteShare("share" + number);
      case DELETE_MODEL -> deleteModel("model" + number);
      case DELETE_DATABASE -> deleteDatabase("side" + number);
      case ENGINE_COMMIT ->
          new Change(OutsideEngine.append(site, number), withRows(number + "|" + number));
      case PURGE_TABLE -> purge("extra" + number);
      case EXPORT ->
          new Change(
              new Request.Export("FROM range(" + EXPORTED_ROWS + ")"),
              Map.of("export sheet.csv", (EXPORTED_ROWS + 1) + " lines"));
    };
  }

  private Change load(String database, String table, Object... flags) throws IOException {
    String rows = writeRows(table);
    List<Object> words =
        List.of("load", fileOf(table), "--database", database, "--table", "main." + table);
    return new Change(
        new Request.Command(Stream.concat(words.stream(), Stream.of(flags)).toList()),
        Map.of("database " + database, "ready", "table " + database + "." + table, rows));
  }

  private Change firstLoad() throws IOException {
    Change load = load("shop", "orders", "-w", site.other);
    return new Change(load.request(), prefixed(Site.OF_OTHER, load.effects()));
  }

  private Change append() throws IOException {
    Change load = load("shop", "orders", "--append");
    return new Change(load.request(), withRows(load.effects().get("table shop.orders")));
  }

  private Map<String, String> withRows(String more) {
    String all = site.acknowledged().get("table shop.orders") + " " + more;
    return Map.of("table shop.orders", Stream.of(all.split(" ")).sorted().collect(joining(" ")));
  }

  private Change refresh() throws IOException {
    return new Change(
        new Request.Command("refresh", "main.prices"),
        Map.of("table shop.prices", writeRows("prices")));
  }

  /// Returns the rows as [Facts] has them.
  private String writeRows(String table) throws IOException {
    List<String> rows =
        IntStream.range(0, ROWS).mapToObj(_ -> random.nextInt(1_000_000) + "|" + number).toList();
    Site.write(
        fileOf(table),
        rows.stream()
            .map(row -> row.replace('|', ',') + ",x" + padding())
            .collect(joining("\n", "id,amount,padding\n", "\n")));
    return rows.stream().sorted().collect(joining(" "));
  }

  private String padding() {
    byte[] bytes = new byte[PADDING_BYTES];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private Path fileOf(String table) {
    return site.aside.resolve(table + ".csv");
  }

  private Change publish(String name) throws IOException {
    Path file = Files.writeString(site.aside.resolve("model.json"), model(name).toString());
    return new Change(
        new Request.Command("publish", file, "--database", "shop", "--namespace", "main"),
        Map.of("model " + name, edition()));
  }

  private Change publishByTool(String name) {
    return new Change(
        inShop(
            "publish_semantic_model",
            "namespace: ['main'], name: %s, model: %s",
            name,
            model(name)),
        Map.of("model " + name, edition()));
  }

  private JsonNode model(String name) {
    return Agent.json(MODEL, name, edition());
  }

  private String edition() {
    return "Edition " + number;
  }

  private Change deleteModel(String name) throws IOException, InterruptedException {
    site.make(publishByTool(name));
    return new Change(
        inShop(
            "delete_semantic_model", "namespace: ['main'], name: %s, confirm_name: %s", name, name),
        Map.of("model " + name, GONE));
  }

  private Change build() throws IOException {
    site.writeBuilds(number);
    return new Change(new Request.Command("build"), Map.of("build", number + "|" + number));
  }

  /// Has files to compact, snapshots to expire and orphans to remove, and must change no row.
  private Change maintain() throws IOException, InterruptedException {
    site.make(load("shop", "orders", "--replace"));
    for (int files = 1; files < 5; files++) {
      site.make(append());
    }
    return upkeep();
  }

  static Change upkeep() {
    return new Change(
        new Request.Command("maintain", "--idle", "--grace=0m", "--history=0m"), Map.of());
  }

  private Change backup() {
    return new Change(new Request.Command("backup", site.backup), copy(Site.OF_BACKUP));
  }

  private Change restore() throws IOException, InterruptedException {
    site.make(backup());
    Path file = site.aside.resolve("copy.zip");
    Files.deleteIfExists(file);
    Files.copy(site.backup, file);
    site.clearOutputs();
    return new Change(new Request.Command("restore", file, "-w", site.other), copy(Site.OF_OTHER));
  }

  /// A backup leaves builds out.
  private Map<String, String> copy(String prefix) {
    Map<String, String> saved = new HashMap<>(site.acknowledged());
    saved.remove("build");
    return prefixed(prefix, saved);
  }

  private static Map<String, String> prefixed(String prefix, Map<String, String> facts) {
    Map<String, String> renamed = new HashMap<>();
    facts.forEach((fact, value) -> renamed.put(prefix + fact, value));
    return renamed;
  }

  private Change share(String name) {
    return new Change(
        inShop(
            "create_share",
            "name: %s, objects: [{kind: 'table', namespace: ['main'], name: 'orders'},"
                + " {kind: 'table', namespace: ['main'], name: 'prices'}]",
            name),
        Map.of("share " + name, "orders prices"));
  }

  private Change deleteShare(String name) throws IOException, InterruptedException {
    site.make(share(name));
    String id =
        site.owner()
            .ask("list_shares", "{database: %s}", site.idOf("shop"))
            .path("shares")
            .valueStream()
            .filter(share -> share.path("name").asString().equals(name))
            .findFirst()
            .orElseThrow()
            .path("id")
            .asString();
    return new Change(
        inShop("delete_share", "share: %s, confirm_name: %s", id, name),
        Map.of("share " + name, GONE));
  }

  private Change deleteDatabase(String name) throws IOException, InterruptedException {
    site.make(load(name, "orders"));
    return new Change(
        new Request.ToolCall(
            "delete_database",
            Agent.json("{database: %s, confirm_name: %s}", site.idOf(name), name)),
        Map.of("database " + name, GONE, "table " + name + ".orders", GONE));
  }

  private Change purge(String table) throws IOException, InterruptedException {
    site.make(load("shop", table));
    return new Change(
        new Request.CatalogCall(
            "DELETE", OutsideEngine.pathOf(site, table) + "?purgeRequested=true", ""),
        Map.of("table shop." + table, GONE));
  }

  private Request inShop(String tool, String arguments, Object... values) {
    return new Request.ToolCall(
        tool, Agent.json("{database: '" + site.idOf("shop") + "', " + arguments + "}", values));
  }
}
