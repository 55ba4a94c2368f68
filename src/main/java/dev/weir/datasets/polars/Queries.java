package dev.weir.datasets.polars;

import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Translates queries, among the tables and outer columns that are in scope.
final class Queries {
  static final int MOST_COLUMNS = 5_000;
  private static final int MOST_STEPS = 200_000;
  private static final int DEEPEST_NESTING = 100;
  private static final String ROW_NUMBER = "_row_num";
  private static final JsonNode EVERY_COLUMN =
      Json.object().putArray("list").add(Json.object().put("class", "STAR"));

  /// What all the scopes of one translation count together.
  private static final class Tally {
    private int aliases;
    private int steps;
    private int depth;
  }

  private final Map<String, Relation> tables;
  private final List<Source> outerSources;
  private final Tally tally;

  private Queries(Map<String, Relation> tables, List<Source> outerSources, Tally tally) {
    this.tables = tables;
    this.outerSources = outerSources;
    this.tally = tally;
  }

  static Queries over(List<Column> columns) {
    List<Term> terms = columns.stream().map(Queries::stored).toList();
    String sql =
        "SELECT %s, result.%s AS %s FROM result"
            .formatted(Relation.selectList(terms, "c"), ROW_NUMBER, Relation.ORDINAL);
    return new Queries(
        Map.of("result", new Relation(sql, Relation.columnsOf(terms), true)),
        List.of(),
        new Tally());
  }

  String answer(JsonNode query) {
    return translate(query).answer();
  }

  Relation relation(JsonNode query) {
    return nested(() -> translate(query).relation());
  }

  Relation table(String name) {
    Relation table = tables.get(name);
    if (table == null) {
      throw Invalid.query("There is no table '%s'.", name)
          .next("sql_query reads only the table result.");
    }
    return table;
  }

  /// The scope of a subquery, which sees the columns of `source`.
  Queries inside(Source source) {
    return new Queries(
        tables, Stream.concat(Stream.of(source), outerSources.stream()).toList(), tally);
  }

  Optional<Term> outerColumn(List<String> path) {
    return outerSources.stream().flatMap(source -> source.find(path).stream()).findFirst();
  }

  String newAlias() {
    return "t" + ++tally.aliases;
  }

  /// Runs one level of the translation, within its limits.
  <T> T nested(Supplier<T> level) {
    if (++tally.depth > DEEPEST_NESTING || ++tally.steps > MOST_STEPS) {
      throw Invalid.tooLarge();
    }
    if (Thread.currentThread().isInterrupted()) {
      throw Refusal.of(CommonCode.CANCELLED, "The call was cancelled.");
    }
    T translated = level.get();
    tally.depth--;
    return translated;
  }

  /// Polars gets an enum, a UUID or JSON as plain text.
  private static Term stored(Column column) {
    Type type = Type.of(column.type());
    Term term = Term.of("result." + Sql.name(column.name()).text(), type, column.name());
    return type.is(Type.Kind.TEXT) ? term.as(Type.TEXT) : term;
  }

  private Ordering translate(JsonNode query) {
    Map<String, Relation> visible = new HashMap<>(tables);
    Queries scope = new Queries(visible, outerSources, tally);
    List<Term> definitions = new ArrayList<>();
    for (JsonNode cte : query.path("cte_map").path("map")) {
      if (cte.path("key").asString().equals("result")) {
        throw Invalid.unsupported("a CTE named result, which Polars ignores").next("Rename it.");
      }
      Relation body =
          Sources.renamed(
              scope.relation(cte.path("value").path("query_node")),
              cte.path("value").path("aliases"));
      String alias = newAlias();
      definitions.add(Term.of(alias + " AS (" + body.sql() + ")", Type.NULL, alias));
      visible.put(
          cte.path("key").asString(),
          new Relation("SELECT * FROM " + alias, body.columns(), false));
    }
    Ordering rows = scope.body(query);
    return definitions.isEmpty() ? rows : rows.after("WITH " + Term.join(", ", definitions));
  }

  private Ordering body(JsonNode query) {
    return query.path("type").asString("").equals("SELECT_NODE")
        ? new Select(this, query).translate(query.path("select_list"))
        : new Select(this, query, Source.of(SetOperation.translate(this, query), "", newAlias()))
            .translate(EVERY_COLUMN);
  }
}
