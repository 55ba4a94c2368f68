package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import dev.weir.engine.Guard;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/// Translates the expressions over one [Source], and notes how they use its rows.
final class Expressions {
  /// What an aggregate without OVER means.
  enum Aggregation {
    COLLAPSES,
    /// Beside plain columns and without GROUP BY, Polars repeats its value on every row.
    REPEATS,
    FORBIDDEN
  }

  private final Queries queries;
  private final Source source;
  private final Set<String> groupKeys;

  /// The columns met outside any aggregate or group key.
  private final List<String> looseColumns = new ArrayList<>();

  private Aggregation aggregation;
  private List<Term> outputs = List.of();
  private String windowOrder;
  private int aggregateCount;
  private int windowCount;
  private boolean isPlainScan = true;

  Expressions(Queries queries, Source source) {
    this(queries, source, List.of(), Aggregation.FORBIDDEN);
  }

  Expressions(Queries queries, Source source, List<Term> groupKeys, Aggregation aggregation) {
    this.queries = queries;
    this.source = source;
    this.groupKeys = groupKeys.stream().map(Term::sql).collect(Collectors.toSet());
    this.aggregation = aggregation;
    this.windowOrder = source.ordinal();
  }

  List<String> looseColumns() {
    return looseColumns;
  }

  int aggregateCount() {
    return aggregateCount;
  }

  int windowCount() {
    return windowCount;
  }

  /// Whether nothing so far makes DuckDB reorder the rows.
  boolean isPlainScan() {
    return isPlainScan && aggregateCount == 0 && windowCount == 0;
  }

  /// From here on the select list's names hide the source's, except inside an aggregate.
  void seeOutputs(List<Term> selected, String ordinal) {
    outputs = selected;
    windowOrder = ordinal;
  }

  Term rowCondition(JsonNode node) {
    return Conditions.truth(translate(node));
  }

  List<Term> each(JsonNode nodes) {
    return nodes.valueStream().map(this::translate).toList();
  }

  Term translate(JsonNode node) {
    int looseBefore = looseColumns.size();
    Term term = queries.nested(() -> byClass(node));
    if (groupKeys.contains(term.sql())) {
      looseColumns.subList(looseBefore, looseColumns.size()).clear();
    }
    return term;
  }

  /// Notes that a column of the source is read as it stands.
  Term read(Term column) {
    if (!groupKeys.contains(column.sql())) {
      looseColumns.add(column.name());
    }
    return column;
  }

  Operands operands(JsonNode call) {
    String function = Guard.functionName(call);
    if (call.path("arguments").valueStream().anyMatch(argument -> argument.has("name"))) {
      throw Invalid.unsupported("named arguments");
    }
    return new Operands(function, Guard.arguments(call).stream().map(this::translate).toList());
  }

  String filter(JsonNode condition) {
    return condition.isMissingNode() ? "" : " FILTER (WHERE " + rowCondition(condition).sql() + ")";
  }

  private Term byClass(JsonNode node) {
    String type = node.path("type").asString("");
    return switch (node.path("class").asString("")) {
      case "CONSTANT" -> constant(node.path("literal"));
      case "COLUMN_REF" -> column(Guard.texts(node.path("column_names")));
      case "COMPARISON" ->
          Conditions.compare(
              Guard.functionName(node.path("right")).equals(Conditions.TRUTH_TEST)
                  ? "="
                  : Conditions.operator(type),
              translate(node.path("left")),
              translate(node.path("right")));
      case "CONJUNCTION" ->
          Conditions.join(
              type.equals("CONJUNCTION_AND") ? "AND" : "OR", each(node.path("children")));
      case "BETWEEN" -> {
        Term input = translate(node.path("input"));
        yield Conditions.join(
            "AND",
            List.of(
                Conditions.compare(">=", input, translate(node.path("lower"))),
                Conditions.compare("<=", input, translate(node.path("upper")))));
      }
      case "CASE" -> choice(node);
      case "CAST" -> {
        Term value = translate(node.path("child"));
        Type target = Casts.target(node.path("type_expr"));
        yield node.path("try_cast").asBoolean(false)
            ? Casts.orNull(value, target)
            : Casts.strict(value, target);
      }
      case "OPERATOR" -> operator(type, new Operands("The operator", each(node.path("children"))));
      case "FUNCTION" ->
          Aggregates.NAMES.contains(Guard.functionName(node)) ? aggregate(node) : function(node);
      case "WINDOW" -> {
        windowCount++;
        yield new Windows(this, node, windowOrder).translate();
      }
      case "SUBQUERY" -> subquery(node);
      default -> throw Invalid.unsupported("'*' or COLUMNS inside an expression");
    };
  }

  private static Term constant(JsonNode literal) {
    String text = literal.path("text").asString("");
    return switch (literal.path("kind").asString("")) {
      case "NULL_LITERAL" -> Term.NULL;
      case "BOOLEAN" -> Term.constant(Type.BOOLEAN, text);
      case "STRING" -> Term.text(text);
      case "NUMERIC" -> Term.constant(Type.DOUBLE, text.replace("_", ""));
      case String kind when kind.equals("INTEGER") && text.matches("-?[\\d_]{1,38}") -> {
        BigInteger value = new BigInteger(text.replace("_", ""));
        yield Term.constant(
            value.bitLength() < Long.SIZE ? Type.BIGINT : Type.HUGEINT, value.toString());
      }
      default -> throw Invalid.unsupported("the constant " + text);
    };
  }

  private Term column(List<String> path) {
    return outputs.stream()
        .filter(output -> path.equals(List.of(output.name())))
        .findFirst()
        .or(() -> source.find(path).map(this::read))
        .or(() -> queries.outerColumn(path))
        .orElseThrow(() -> source.unknown(String.join(".", path)));
  }

  private Term choice(JsonNode node) {
    List<Term> conditions = new ArrayList<>();
    List<Term> results = new ArrayList<>();
    for (JsonNode check : node.path("case_checks")) {
      conditions.add(translate(check.path("when_expr")));
      results.add(translate(check.path("then_expr")));
    }
    results.add(translate(node.path("else_expr")));
    return Conditions.choose(conditions, results);
  }

  private Term operator(String type, Operands children) {
    // DuckDB answers a long IN list with a join.
    isPlainScan &= !type.endsWith("_IN");
    return switch (type) {
      case "OPERATOR_NOT" -> Conditions.not(children.get(0));
      case "OPERATOR_IS_NULL" -> Term.of(Type.BOOLEAN, "#1 IS NULL", children.get(0));
      case "OPERATOR_IS_NOT_NULL" -> Term.of(Type.BOOLEAN, "#1 IS NOT NULL", children.get(0));
      case "COMPARE_IN" -> Conditions.isIn(children.all());
      case "COMPARE_NOT_IN" -> Conditions.not(Conditions.isIn(children.all()));
      case "OPERATOR_COALESCE" -> Functions.ALL.call("coalesce", children.all());
      case "ARRAY_CONSTRUCTOR" -> Functions.ALL.call("list_value", children.all());
      case "ARRAY_EXTRACT" -> Functions.ALL.call("array_get", children.all());
      case "STRUCT_EXTRACT" ->
          Source.members(children.get(0), List.of(children.literal(1, Kind.TEXT)));
      default ->
          throw Invalid.unsupported(
              "the operator " + type.replace("OPERATOR_", "").replace('_', ' '));
    };
  }

  private Term function(JsonNode node) {
    Operands call = operands(node);
    if (node.has("filter")
        || node.path("distinct").asBoolean(false)
        || node.path("order_bys").has("orders")
        || node.path("qualified_name").path("path").size() > 1) {
      throw Invalid.unsupported("this way of calling " + call.function());
    }
    return Functions.ALL.call(call.function(), call.all());
  }

  private Term aggregate(JsonNode node) {
    if (aggregation == Aggregation.FORBIDDEN || node.path("export_state").asBoolean(false)) {
      throw Invalid.unsupported(
              Guard.functionName(node).replace("_star", "") + " in WHERE, ON or another aggregate")
          .next("Use HAVING, or a subquery such as (SELECT avg(x) FROM result).");
    }
    aggregateCount++;
    Expressions rows = new Expressions(queries, source);
    List<SortKey> keys =
        node.path("order_bys")
            .path("orders")
            .valueStream()
            .map(order -> SortKey.of(rows.translate(order.path("expression")), order))
            .toList();
    String suffix =
        rows.filter(node.path("filter")) + (aggregation == Aggregation.REPEATS ? " OVER ()" : "");
    Operands call = rows.operands(node);
    Term result =
        new Aggregates(
                call,
                node.path("distinct").asBoolean(false),
                SortKey.sql(keys, source.ordinal()),
                suffix)
            .translate();
    return !call.has(0) && node.has("filter")
        ? result.named(rows.translate(node.path("filter")).name())
        : result;
  }

  private Term subquery(JsonNode node) {
    isPlainScan = false;
    String kind = node.path("subquery_type").asString("");
    Relation relation = queries.inside(source).relation(node.path("subquery").path("node"));
    if (kind.equals("EXISTS")) {
      return Term.of("(EXISTS (" + relation.sql() + "))", Type.BOOLEAN, Term.UNNAMED);
    }
    if (relation.columns().size() != 1) {
      throw Invalid.query("A subquery in an expression must have one column.");
    }
    Term column = relation.columns().getFirst();
    if (kind.equals("SCALAR")) {
      return onlyColumn(relation, column);
    }
    List<Term> sides = Coercion.forComparing(List.of(translate(node.path("child")), column));
    String operator = Conditions.operator(node.path("comparison_type").asString(""));
    return Term.of(
            Type.BOOLEAN,
            "#1 " + operator + " ANY #2",
            sides.getFirst(),
            onlyColumn(relation, sides.getLast()))
        .named(Term.UNNAMED);
  }

  private static Term onlyColumn(Relation relation, Term column) {
    return Term.of(
        "(SELECT " + column.sql() + " FROM (" + relation.sql() + "))", column.type(), Term.UNNAMED);
  }
}
