package dev.weir.datasets.polars;

import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.SqlTree;
import dev.weir.table.Value;
import java.util.List;
import tools.jackson.databind.JsonNode;

/// Has DuckDB parse a caller's text.
final class Parsing {
  private static final int LONGEST_QUERY = 100_000;

  private Parsing() {}

  static String limited(String query) {
    if (query.length() > LONGEST_QUERY) {
      throw Invalid.query("The query is longer than %,d characters.", LONGEST_QUERY);
    }
    if (query.indexOf('\0') >= 0) {
      throw Invalid.query("The query holds a NUL character. Remove it.");
    }
    return query;
  }

  static JsonNode tree(Session session, String query) throws InterruptedException {
    return switch (SqlTree.parse(session, List.of(query)).getFirst()) {
      case SqlTree.Parsed(JsonNode node) -> node;
      case SqlTree.Malformed malformed ->
          throw Invalid.query("The query is not valid SQL: %s.", malformed.message());
      case SqlTree.NotOneQuery _ ->
          throw Invalid.query("This is not one query that only reads.")
              .next("Write one SELECT, WITH or set operation.");
    };
  }

  /// A copy that may stand inside brackets: it has no closing semicolon or comment.
  static String enclosable(Session session, String query) throws InterruptedException {
    Sql respell =
        Sql.of(
            "SELECT json_deserialize_sql(json_serialize_sql(CAST(%s AS VARCHAR)))",
            Sql.bound(Value.of(query)));
    return session.query(respell, 1).rows().cell(0, 0).text();
  }
}
