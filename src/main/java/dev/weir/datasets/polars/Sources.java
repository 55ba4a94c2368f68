package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Source.Field;
import dev.weir.datasets.polars.Source.Visibility;
import dev.weir.engine.Guard;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// Translates a FROM clause.
final class Sources {
  private static final Source NOTHING =
      new Source("(SELECT 1)", List.of(), "CAST(0 AS BIGINT)", true);

  private final Queries queries;

  Sources(Queries queries) {
    this.queries = queries;
  }

  Source translate(JsonNode from) {
    if (from.has("sample") || from.has("at_clause")) {
      throw Invalid.unsupported("sampling or time travel");
    }
    return switch (from.path("type").asString("")) {
      case "EMPTY" -> NOTHING;
      case "BASE_TABLE" -> {
        String name = String.join(".", Guard.texts(from.path("qualified_name").path("path")));
        yield named(queries.table(name), from.path("alias").asString(name), from);
      }
      case "SUBQUERY" ->
          named(
              queries.relation(from.path("subquery").path("node")),
              from.path("alias").asString(""),
              from);
      case "EXPRESSION_LIST" -> named(values(from.path("values")), "", from);
      case "JOIN" ->
          queries.nested(
              () -> join(translate(from.path("left")), translate(from.path("right")), from));
      default -> throw Invalid.unsupported("this kind of table");
    };
  }

  static Relation renamed(Relation relation, JsonNode names) {
    if (names.size() > relation.columns().size()) {
      throw Invalid.query(
          "%d column names were given for %d columns.", names.size(), relation.columns().size());
    }
    List<Term> columns = new ArrayList<>(relation.columns());
    for (int at = 0; at < names.size(); at++) {
      columns.set(at, columns.get(at).named(names.path(at).asString()));
    }
    return new Relation(relation.sql(), columns, relation.isInOrder());
  }

  private Source named(Relation relation, String table, JsonNode from) {
    return Source.of(renamed(relation, from.path("column_name_alias")), table, queries.newAlias());
  }

  private Relation values(JsonNode rows) {
    Expressions expressions = new Expressions(queries, NOTHING);
    List<List<Term>> cells = rows.valueStream().map(expressions::each).toList();
    if (cells.stream().map(List::size).distinct().count() > 1) {
      throw Invalid.query("The rows of VALUES differ in length.");
    }
    List<List<Term>> columns =
        IntStream.range(0, cells.getFirst().size())
            .mapToObj(
                at ->
                    Coercion.unify(
                        cells.stream().map(row -> row.get(at).named("column_" + at)).toList()))
            .toList();
    List<Term> tuples = new ArrayList<>();
    for (int row = 0; row < cells.size(); row++) {
      int at = row;
      tuples.add(
          Term.of(
              "("
                  + Term.join(", ", columns.stream().map(column -> column.get(at)).toList())
                  + ", "
                  + row
                  + ")",
              Type.NULL,
              ""));
    }
    List<Term> heading = Relation.columnsOf(columns.stream().map(List::getFirst).toList());
    return new Relation(
        "SELECT * FROM (VALUES %s) AS cells(%s, %s)"
            .formatted(Term.join(", ", tuples), Term.join(", ", heading), Relation.ORDINAL),
        heading,
        false);
  }

  private Source join(Source left, Source right, JsonNode join) {
    String kind = join.path("join_type").asString("");
    String form = join.path("ref_type").asString("");
    if (!Set.of("INNER", "LEFT", "RIGHT", "FULL", "OUTER", "SEMI", "ANTI").contains(kind)
        || !Set.of("REGULAR", "CROSS", "NATURAL").contains(form)) {
      throw Invalid.unsupported("this kind of join");
    }
    List<String> keys =
        form.equals("NATURAL")
            ? right.fields().stream()
                .map(field -> field.term().name())
                .filter(name -> left.find(List.of(name)).isPresent())
                .toList()
            : Guard.texts(join.path("using_columns"));
    if (form.equals("NATURAL")
        && (keys.isEmpty() || !Set.of("INNER", "LEFT", "SEMI", "ANTI").contains(kind))) {
      throw Invalid.unsupported("this NATURAL join").next("Join with ON.");
    }
    List<Field> fields = new ArrayList<>(left.fields());
    Visibility ofKeys = form.equals("NATURAL") ? Visibility.NOWHERE : Visibility.IN_STAR;
    right
        .fields()
        .forEach(
            field ->
                fields.add(
                    keys.contains(field.term().name())
                        ? new Field(field.table(), field.term(), ofKeys)
                        : field));
    String ordinal = "row(" + left.ordinal() + ", " + right.ordinal() + ")";

    List<Term> conditions = new ArrayList<>();
    keys.forEach(key -> conditions.add(Conditions.compare("=", key(left, key), key(right, key))));
    if (join.has("condition")) {
      conditions.add(
          new Expressions(queries, new Source("", fields, ordinal, false))
              .rowCondition(join.path("condition")));
    }
    String sql =
        "(%s %s JOIN %s ON %s)"
            .formatted(
                left.sql(),
                kind.replace("OUTER", "FULL"),
                right.sql(),
                conditions.isEmpty() ? "true" : Conditions.join("AND", conditions).sql());
    return kind.equals("SEMI") || kind.equals("ANTI")
        ? new Source(Term.limited(sql), left.fields(), left.ordinal(), false)
        : new Source(Term.limited(sql), fields, ordinal, false);
  }

  private static Term key(Source side, String name) {
    return side.find(List.of(name)).orElseThrow(() -> side.unknown(name));
  }
}
