package dev.weir.datasets.template;

import dev.weir.datasets.template.Expression.Passed;
import dev.weir.tool.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;

/// Parses expressions, with one method for each level of Jinja's precedence, loosest first.
///
/// It differs from Python's: `**` groups from the left and binds looser than a sign, and a filter
/// binds tighter than any operator.
final class ExpressionParser {
  private static final Expression NONE = new Expression.Constant(Datum.NONE);
  private static final Expression NO_ELSE =
      new Expression.Constant(new Datum.Undefined("The inline if was false, and has no else."));

  private final Cursor cursor;
  private final List<String> namesRead = new ArrayList<>();
  private final List<Expression.Invocation> calls = new ArrayList<>();

  ExpressionParser(Cursor cursor) {
    this.cursor = cursor;
  }

  /// Every variable met so far, in order.
  List<String> namesRead() {
    return namesRead;
  }

  /// Every call met so far, in order.
  List<Expression.Invocation> calls() {
    return calls;
  }

  /// An expression, or a tuple of them without brackets.
  Expression expressions() {
    return tuple(this::expression);
  }

  /// As [#expressions], where an `if` belongs to the statement.
  Expression expressionsWithoutIf() {
    return tuple(this::or);
  }

  Expression expression() {
    return cursor.nested(
        () -> {
          Expression value = or();
          while (cursor.skips("if")) {
            Expression condition = or();
            value =
                new Expression.Conditional(
                    condition, value, cursor.skips("else") ? expression() : NO_ELSE);
          }
          return value;
        });
  }

  /// One filter with its arguments, after the bar.
  Expression filter(Expression subject) {
    int line = cursor.peek().line();
    String name = builtin("filter", Filters.ALL);
    List<Passed> arguments = cursor.sees("(") ? arguments() : List.of();
    return new Expression.Located(line, new Expression.Filtered(subject, name, arguments));
  }

  private Expression tuple(Supplier<Expression> item) {
    Expression first = item.get();
    if (!cursor.sees(",")) {
      return first;
    }
    List<Expression> items = new ArrayList<>(List.of(first));
    while (cursor.skips(",") && !cursor.sees(")", "}}", "%}")) {
      items.add(item.get());
    }
    return new Expression.TupleOf(items);
  }

  private Expression or() {
    Expression left = and();
    while (cursor.skips("or")) {
      left = new Expression.Or(left, and());
    }
    return left;
  }

  private Expression and() {
    Expression left = not();
    while (cursor.skips("and")) {
      left = new Expression.And(left, not());
    }
    return left;
  }

  private Expression not() {
    return cursor.skips("not") ? new Expression.Not(cursor.nested(this::not)) : comparisons();
  }

  private Expression comparisons() {
    int line = cursor.peek().line();
    List<Expression> operands = new ArrayList<>(List.of(sum()));
    List<String> operators = new ArrayList<>();
    while (cursor.sees("==", "!=", "<", "<=", ">", ">=", "in")
        || (cursor.sees("not") && cursor.peek(1).is("in"))) {
      operators.add((cursor.skips("not") ? "not " : "") + cursor.next().text());
      operands.add(sum());
    }
    return operators.isEmpty()
        ? operands.getFirst()
        : new Expression.Located(line, new Expression.Comparisons(operands, operators));
  }

  private Expression sum() {
    return arithmetic(this::concatenation, "+", "-");
  }

  private Expression concatenation() {
    List<Expression> parts = new ArrayList<>();
    do {
      parts.add(arithmetic(this::power, "*", "/", "//", "%"));
    } while (cursor.skips("~"));
    return parts.size() == 1 ? parts.getFirst() : new Expression.Concatenation(parts);
  }

  private Expression power() {
    return arithmetic(this::filtered, "**");
  }

  private Expression arithmetic(Supplier<Expression> operand, String... operators) {
    Expression left = operand.get();
    while (cursor.sees(operators)) {
      Token operator = cursor.next();
      left =
          new Expression.Located(
              operator.line(), new Expression.Arithmetic(operator.text(), left, operand.get()));
    }
    return left;
  }

  private Expression filtered() {
    Expression value = signed();
    while (cursor.sees("|", "is", "(")) {
      value = cursor.skips("|") ? filter(value) : cursor.skips("is") ? test(value) : suffix(value);
    }
    return value;
  }

  private Expression test(Expression subject) {
    int line = cursor.peek().line();
    boolean isNegated = cursor.skips("not");
    String name = builtin("test", Tests.ALL);
    boolean hasBareArgument =
        cursor.peek().kind() == Token.Kind.SYMBOL
            ? cursor.sees("[", "{")
            : !cursor.sees("else", "or", "and", "if");
    List<Passed> arguments =
        cursor.sees("(")
            ? arguments()
            : hasBareArgument ? List.of(new Passed("", suffixed())) : List.of();
    Expression test = new Expression.Located(line, new Expression.Tested(subject, name, arguments));
    return isNegated ? new Expression.Not(test) : test;
  }

  private String builtin(String kind, Builtins<Datum> known) {
    int line = cursor.peek().line();
    String name = cursor.name();
    if (!known.names().contains(name)) {
      throw cursor
          .errorAt(line, TemplateError.of("The %s '%s' is not supported.", kind, name))
          .suggesting(Spelling.closest(name, new TreeSet<>(known.names())));
    }
    return name;
  }

  private Expression signed() {
    return cursor.sees("-", "+")
        ? new Expression.Signed(cursor.next().text(), cursor.nested(this::signed))
        : suffixed();
  }

  private Expression suffixed() {
    Expression value = primary();
    while (cursor.sees(".", "[", "(")) {
      value = suffix(value);
    }
    return value;
  }

  private Expression suffix(Expression owner) {
    int line = cursor.peek().line();
    Expression suffixed;
    if (cursor.skips("[")) {
      suffixed = subscript(owner);
      cursor.expect("]");
    } else if (!cursor.skips(".")) {
      calls.add(new Expression.Invocation(owner, arguments()));
      suffixed = calls.getLast();
    } else if (cursor.peek().kind() == Token.Kind.INTEGER) {
      suffixed = new Expression.Item(owner, primary());
    } else {
      suffixed = new Expression.Attribute(owner, cursor.name());
    }
    return new Expression.Located(line, suffixed);
  }

  private Expression subscript(Expression owner) {
    Expression start = cursor.sees(":") ? NONE : expressions();
    if (!cursor.skips(":")) {
      return new Expression.Item(owner, start);
    }
    Expression stop = cursor.sees(":", "]") ? NONE : expression();
    Expression step = cursor.skips(":") && !cursor.sees("]") ? expression() : NONE;
    return new Expression.Slice(owner, start, stop, step);
  }

  private List<Passed> arguments() {
    List<Passed> arguments = new ArrayList<>();
    cursor.expect("(");
    cursor.eachUntil(
        ")",
        () -> {
          String name = "";
          if (cursor.sees("*", "**")) {
            name = cursor.next().text();
          } else if (cursor.peek(1).is("=")) {
            name = cursor.name();
            cursor.expect("=");
          } else if (!arguments.isEmpty() && !arguments.getLast().name().isEmpty()) {
            throw cursor.error("Positional arguments must come before named ones.");
          }
          arguments.add(new Passed(name, expression()));
        });
    return arguments;
  }

  private Expression primary() {
    return switch (cursor.peek().kind()) {
      case NAME -> name(cursor.name());
      case STRING -> strings();
      case INTEGER, FLOAT -> number();
      case SYMBOL, DATA, END -> bracketed();
    };
  }

  private Expression name(String name) {
    return switch (name) {
      case "true", "True" -> new Expression.Constant(Datum.of(true));
      case "false", "False" -> new Expression.Constant(Datum.of(false));
      case "none", "None" -> NONE;
      default -> {
        namesRead.add(name);
        yield new Expression.Variable(name);
      }
    };
  }

  private Expression strings() {
    StringBuilder text = new StringBuilder();
    while (cursor.peek().kind() == Token.Kind.STRING) {
      text.append(cursor.next().text());
    }
    return new Expression.Constant(Datum.of(text.toString()));
  }

  private Expression number() {
    Token token = cursor.next();
    String digits = token.text().toLowerCase(Locale.ROOT);
    int base =
        digits.startsWith("0x")
            ? 16
            : digits.startsWith("0o") ? 8 : digits.startsWith("0b") ? 2 : 10;
    Optional<Datum> number =
        token.kind() == Token.Kind.FLOAT
            ? Numbers.parseReal(digits).map(real -> Datum.of(real.doubleValue()))
            : Numbers.parseWhole(digits, base).map(Datum::of);
    return new Expression.Constant(
        number.orElseThrow(() -> cursor.error("This number cannot be read.")));
  }

  private Expression bracketed() {
    if (cursor.skips("(")) {
      Expression inner = cursor.sees(")") ? new Expression.TupleOf(List.of()) : expressions();
      cursor.expect(")");
      return inner;
    }
    if (cursor.skips("[")) {
      List<Expression> items = new ArrayList<>();
      cursor.eachUntil("]", () -> items.add(expression()));
      return new Expression.ListOf(items);
    }
    if (!cursor.skips("{")) {
      throw cursor.expected("a value");
    }
    List<Map.Entry<Expression, Expression>> entries = new ArrayList<>();
    cursor.eachUntil(
        "}",
        () -> {
          Expression key = expression();
          cursor.expect(":");
          entries.add(Map.entry(key, expression()));
        });
    return new Expression.DictOf(entries);
  }
}
