package dev.weir.semantic.expression;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.Guard;
import dev.weir.engine.Guard.Violation;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Cast;
import dev.weir.semantic.expression.Expression.Frame;
import dev.weir.semantic.expression.Expression.Literal;
import dev.weir.semantic.expression.Expression.Name;
import dev.weir.semantic.expression.Expression.Sort;
import dev.weir.semantic.expression.Expression.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Turns DuckDB's parse of an expression into an [Expression]. It throws on whatever that cannot
/// hold, so nothing is dropped unseen.
final class TreeReader {
  private static final Set<Scalar> CLOCK =
      Set.of(Scalar.CURRENT_DATE, Scalar.CURRENT_TIME, Scalar.CURRENT_TIMESTAMP);
  private static final Set<String> ADDABLE_UNITS =
      Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond");
  private static final Pattern NUMBER = Pattern.compile("-?[\\d._]+([eE][-+]?\\d+)?");

  private TreeReader() {}

  static Expression read(JsonNode node) throws Violation {
    String type = node.path("type").asString("");
    return switch (node.path("class").asString("")) {
      case "COLUMN_REF" -> name(Guard.texts(node.path("column_names")));
      case "CONSTANT" -> literal(node.path("literal"));
      case "CAST" ->
          new Cast(
              read(node.path("child")),
              type(node.path("type_expr")),
              node.path("try_cast").asBoolean(false) ? Cast.OnFailure.NULL : Cast.OnFailure.FAIL);
      case "COMPARISON" -> apply(type, List.of(node.path("left"), node.path("right")));
      case "BETWEEN" ->
          apply(type, List.of(node.path("input"), node.path("lower"), node.path("upper")));
      case "CONJUNCTION", "OPERATOR" -> apply(type, node.path("children").valueStream().toList());
      case "CASE" ->
          apply(
              type,
              Stream.concat(
                      node.path("case_checks")
                          .valueStream()
                          .flatMap(
                              check -> Stream.of(check.path("when_expr"), check.path("then_expr"))),
                      Stream.of(node.path("else_expr")))
                  .toList());
      case "FUNCTION" -> function(node);
      case "WINDOW" -> window(node);
      default -> throw forbidden("'*' outside COUNT(*)");
    };
  }

  static Expression name(List<String> parts) {
    String word = parts.size() == 1 ? parts.getFirst() : "";
    return CLOCK.stream()
        .filter(clock -> clock.name().equalsIgnoreCase(word))
        .findFirst()
        .map(Scalar::of)
        .orElse(new Name(parts));
  }

  private static Expression literal(JsonNode literal) throws Violation {
    String text = literal.path("text").asString("");
    return switch (literal.path("kind").asString("")) {
      case "NULL_LITERAL" -> new Literal(Literal.Kind.NULL, "NULL");
      case "BOOLEAN" -> new Literal(Literal.Kind.BOOLEAN, Boolean.toString(text.equals("true")));
      case "STRING" -> Literal.text(text);
      case String _
          when NUMBER.matcher(text).matches()
              && literal.path("kind").asString().matches("INTEGER|NUMERIC") ->
          new Literal(Literal.Kind.NUMBER, text);
      default -> throw forbidden("a binary literal");
    };
  }

  private static ValueType type(JsonNode node) throws Violation {
    String name = node.path("type_name").asString("");
    String digits =
        node.path("children")
            .valueStream()
            .map(child -> child.path("literal").path("text").asString("?"))
            .collect(joining(","));
    ValueType type = ValueType.ofSql(digits.isEmpty() ? name : name + "(" + digits + ")");
    if (type.kind() == ValueType.Kind.OTHER || (type.kind().hasTimeOfDay() && !digits.isEmpty())) {
      throw forbidden("a cast to " + name + (digits.isEmpty() ? "" : "(…)"));
    }
    // Authors write FLOAT for any fraction, and DuckDB's has only seven digits.
    return type.kind() == ValueType.Kind.FLOAT ? ValueType.Kind.DOUBLE.type() : type;
  }

  private static Expression function(JsonNode node) throws Violation {
    String name = Guard.functionName(node);
    Fold fold = Fold.BY_SPELLING.get(name);
    if (fold != null && fold.needsWindow()) {
      throw forbidden(name + " without OVER");
    }
    if (fold != null) {
      return aggregate(fold, node, node.path("filter"), node.path("order_bys").path("orders"));
    }
    if (node.has("filter")
        || node.path("distinct").asBoolean(false)
        || node.path("order_bys").has("orders")) {
      throw forbidden("DISTINCT, FILTER or ORDER BY in " + name);
    }
    return apply(name, arguments(node));
  }

  private static Expression apply(String spelling, List<JsonNode> nodes) throws Violation {
    Scalar function = Scalar.BY_SPELLING.get(spelling);
    if (function == null) {
      throw forbidden(spelling.replace('_', ' '));
    }
    if (!function.takes(nodes.size())) {
      throw forbidden(spelling + " with " + nodes.size() + " arguments");
    }
    List<Expression> arguments = readAll(nodes);
    if (function.startsWithUnit(arguments.size())) {
      arguments.set(0, unit(function, spelling, arguments.getFirst()));
    }
    // The engine would give infinity, which passes filters and spoils any sum.
    if (function == Scalar.DIVIDE && !isNeverZero(arguments.getLast())) {
      arguments.set(1, Scalar.NULLIF.of(arguments.getLast(), Literal.number(0)));
    }
    return new Expression.Apply(function, List.copyOf(arguments));
  }

  private static boolean isNeverZero(Expression divisor) {
    return switch (divisor) {
      case Literal(Literal.Kind _, String text) -> text.matches("-?[0.]*[1-9].*");
      case Expression.Apply(Scalar function, List<Expression> arguments) ->
          function == Scalar.NULLIF && arguments.getLast().equals(Literal.number(0));
      default -> false;
    };
  }

  private static Literal unit(Scalar function, String spelling, Expression given) throws Violation {
    String word =
        switch (given) {
          case Name(List<String> parts) when parts.size() == 1 -> parts.getFirst();
          case Literal(Literal.Kind kind, String text) when kind == Literal.Kind.TEXT -> text;
          default -> throw forbidden(spelling + " that does not start with a unit such as 'day'");
        };
    String unit = word.toLowerCase(Locale.ROOT);
    if (function != Scalar.DATE_ADD) {
      return Literal.text(unit);
    }
    String singular = unit.replaceFirst("s$", "");
    if (!ADDABLE_UNITS.contains(singular)) {
      throw forbidden("the unit '" + word + "'");
    }
    return Literal.text(singular);
  }

  private static Aggregate aggregate(Fold function, JsonNode node, JsonNode filter, JsonNode order)
      throws Violation {
    List<JsonNode> arguments = arguments(node);
    boolean countsRows =
        function == Fold.COUNT && arguments.size() == 1 && isPlainStar(arguments.getFirst());
    if (node.path("export_state").asBoolean(false)) {
      throw forbidden("EXPORT_STATE");
    }
    return new Aggregate(
        function,
        countsRows ? List.of() : List.copyOf(readAll(arguments)),
        node.path("distinct").asBoolean(false),
        optional(filter),
        sorts(order));
  }

  private static boolean isPlainStar(JsonNode node) {
    return node.path("class").asString("").equals("STAR")
        && !node.has("relation_name")
        && !node.path("columns").asBoolean(false);
  }

  private static Expression window(JsonNode node) throws Violation {
    Fold function = Fold.BY_SPELLING.get(Guard.functionName(node));
    if (function == null
        || node.path("ignore_nulls").asBoolean(false)
        || !node.path("exclude_clause").asString("").equals("NO_OTHER")) {
      throw forbidden("this form of OVER");
    }
    String start = node.path("start").asString("");
    String end = node.path("end").asString("");
    Frame.Unit unit =
        Stream.of(Frame.Unit.values())
            .filter(each -> start.endsWith(each.name()) || end.endsWith(each.name()))
            .findFirst()
            .orElse(Frame.Unit.ROWS);
    return new Window(
        withoutGroupOrder(
            aggregate(function, node, node.path("filter_expr"), node.path("arg_orders"))),
        List.copyOf(readAll(node.path("partitions").valueStream().toList())),
        sorts(node.path("orders")),
        new Frame(unit, bound(start, node.path("start_expr")), bound(end, node.path("end_expr"))));
  }

  /// Over a window DuckDB has no `WITHIN GROUP`. A percentile takes the sorted value first, and
  /// counts from the top for a negative fraction.
  private static Aggregate withoutGroupOrder(Aggregate call) {
    if ((call.function() != Fold.QUANTILE_CONT && call.function() != Fold.QUANTILE_DISC)
        || call.arguments().size() != 1
        || call.order().size() != 1) {
      return call;
    }
    Sort sort = call.order().getFirst();
    Expression fraction = call.arguments().getFirst();
    Expression fromTop =
        Scalar.CASE.of(
            Scalar.EQUAL.of(fraction, Literal.number(0)),
            Literal.number(1),
            Scalar.MINUS.of(fraction));
    return new Aggregate(
        call.function(),
        List.of(sort.key(), sort.isDescending() ? fromTop : fraction),
        call.isDistinct(),
        call.filter(),
        List.of());
  }

  private static Frame.Bound bound(String kind, JsonNode distance) throws Violation {
    Frame.Side side =
        Stream.of(Frame.Side.values())
            .filter(each -> kind.contains(each.name()))
            .findFirst()
            .orElseThrow(() -> forbidden("this frame"));
    return new Frame.Bound(side, optional(distance));
  }

  private static List<Sort> sorts(JsonNode orders) throws Violation {
    List<Sort> sorts = new ArrayList<>();
    for (JsonNode order : orders) {
      sorts.add(
          new Sort(
              read(order.path("expression")),
              order.path("type").asString("").equals("DESCENDING"),
              order.path("null_order").asString("").equals("NULLS FIRST")));
    }
    return List.copyOf(sorts);
  }

  private static List<JsonNode> arguments(JsonNode call) throws Violation {
    List<String> path = Guard.texts(call.path("qualified_name").path("path"));
    if (path.size() > 1
        || call.path("arguments").valueStream().anyMatch(argument -> argument.has("name"))) {
      throw forbidden("a call by a dot or with named arguments");
    }
    return Guard.arguments(call);
  }

  private static Optional<Expression> optional(JsonNode node) throws Violation {
    return node.isMissingNode() ? Optional.empty() : Optional.of(read(node));
  }

  private static List<Expression> readAll(List<JsonNode> nodes) throws Violation {
    List<Expression> expressions = new ArrayList<>();
    for (JsonNode node : nodes) {
      expressions.add(read(node));
    }
    return expressions;
  }

  private static Violation forbidden(String construct) {
    return new Violation(Violation.Kind.CONSTRUCT, construct);
  }
}
