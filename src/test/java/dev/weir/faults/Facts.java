package dev.weir.faults;

import static java.util.stream.Collectors.joining;

import dev.weir.testing.Agent;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// Reads through the tools what a workspace holds, as in `table shop.orders` = `1|2 2|4`.
final class Facts {
  private static final Pattern EDITION = Pattern.compile("Edition \\d+");

  private final Agent owner;
  private final SortedMap<String, String> found = new TreeMap<>();

  private Facts(Agent owner) {
    this.owner = owner;
  }

  /// A database that is being deleted can no longer be used, so it counts as gone.
  static SortedMap<String, String> ofLakehouse(Agent owner) {
    Facts facts = new Facts(owner);
    for (JsonNode database : owner.ask("list_databases", "{}").path("databases")) {
      if (database.path("status").asString().equals("ready")) {
        facts.readDatabase(database.path("id").asString(), database.path("name").asString());
      }
    }
    return facts.found;
  }

  /// Two cells of each row, in the order of their text.
  static String pairs(JsonNode rows, int firstCell) {
    return rows.valueStream()
        .map(row -> row.path(firstCell).asString() + "|" + row.path(firstCell + 1).asString())
        .sorted()
        .collect(joining(" "));
  }

  private void readDatabase(String id, String database) {
    found.put("database " + database, "ready");
    for (JsonNode table : ask("list_tables", id, "").path("tables")) {
      String name = table.path("name").asString();
      JsonNode preview = ask("preview_rows", id, ", limit: 100, table: '" + name + "'");
      found.put("table " + database + "." + name, pairs(preview.path("rows"), 0));
    }
    for (JsonNode model : ask("list_semantic_models", id, "").path("semanticModels")) {
      String name = model.path("name").asString();
      Matcher edition =
          EDITION.matcher(ask("describe_semantic_model", id, ", model: '" + name + "'").toString());
      found.put("model " + name, edition.find() ? edition.group() : "no edition");
    }
    for (JsonNode share : owner.ask("list_shares", "{database: %s}", id).path("shares")) {
      found.put(
          "share " + share.path("name").asString(),
          share
              .path("objects")
              .valueStream()
              .filter(object -> object.path("granted").asBoolean())
              .map(object -> object.path("name").asString())
              .sorted()
              .collect(joining(" ")));
    }
  }

  private JsonNode ask(String tool, String database, String more) {
    return owner.ask(tool, "{database: %s, namespace: ['main']" + more + "}", database);
  }
}
