package dev.weir.engine;

import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/// What DuckDB's own parser makes of a text. Nothing in the text is prepared or run.
public sealed interface SqlTree {
  /// Exactly one query.
  record Parsed(JsonNode node) implements SqlTree {}

  /// Not SQL. `position` counts from 0, and is -1 if the parser gave none.
  record Malformed(String message, int position) implements SqlTree {}

  /// Another kind of statement, none, or several.
  record NotOneQuery() implements SqlTree {}

  /// The tree of each text, in one round trip.
  static List<SqlTree> parse(Session session, List<String> texts) throws InterruptedException {
    Sql serialise =
        Sql.of(
            "json_serialize_sql(CAST(%s AS VARCHAR), skip_null := true, skip_empty := true)",
            texts.size() == 1 ? Sql.bound(Value.of(texts.getFirst())) : Sql.of("text"));
    Value all = new Value.Items(texts.stream().map(Value::of).toList());
    Sql query =
        texts.size() == 1
            ? Sql.of("SELECT %s", serialise)
            : Sql.of(
                "SELECT %s FROM unnest(CAST(%s AS VARCHAR[])) AS texts(text)",
                serialise, Sql.bound(all));
    Result trees = session.query(query, texts.size());
    if (trees.hasMore()) {
      throw Refusal.of(CommonCode.TOO_LARGE, "There is too much SQL to parse at once.")
          .next("Shorten it.");
    }
    return IntStream.range(0, texts.size())
        .mapToObj(index -> Reader.read(texts.get(index), trees.rows().cell(index, 0).text()))
        .toList();
  }

  /// Reads the JSON that DuckDB writes.
  final class Reader {
    /// Each level of SQL takes about three of JSON.
    private static final int DEEPEST_NESTING = 1600;

    /// The parser copies the subject of a `CASE` into each `WHEN`, so nesting makes a tree grow
    /// exponentially. Without that, the densest SQL takes about 150 bytes for each character.
    private static final int MOST_BYTES_PER_CHARACTER = 1000;

    private static final JsonMapper MAPPER =
        new JsonMapper(
            JsonFactory.builder()
                .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(DEEPEST_NESTING).build())
                .build());

    private Reader() {}

    private static SqlTree read(String sql, String json) {
      if (json.length() > (sql.length() + 100L) * MOST_BYTES_PER_CHARACTER) {
        return new Malformed(
            "CASE x WHEN repeats x too often; write CASE WHEN x = … or name x first", -1);
      }
      JsonNode tree;
      try {
        tree = MAPPER.readTree(json);
      } catch (StreamConstraintsException _) {
        return new Malformed("it nests deeper than 500 levels", -1);
      }
      if (tree.path("error_type").asString("").equals("parser")) {
        return new Malformed(
            tree.path("error_message").asString(""), tree.path("position").asInt(-1));
      }
      JsonNode statements = tree.path("statements");
      return statements.size() == 1
          ? new Parsed(statements.path(0).path("node"))
          : new NotOneQuery();
    }
  }
}
