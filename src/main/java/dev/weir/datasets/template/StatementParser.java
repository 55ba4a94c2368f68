package dev.weir.datasets.template;

import dev.weir.datasets.template.Statement.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Parses the tags of a template.
final class StatementParser {
  private static final Set<String> CONSTANTS =
      Set.of("true", "false", "none", "True", "False", "None");

  private final Cursor cursor;
  private final ExpressionParser expressions;

  StatementParser(Template.Source source) {
    cursor = new Cursor(source);
    expressions = new ExpressionParser(cursor);
  }

  List<Statement> template() {
    List<Statement> statements = new ArrayList<>();
    while (cursor.peek().kind() != Token.Kind.END) {
      statements.add(statement());
    }
    return statements;
  }

  private List<String> namesRead() {
    return expressions.namesRead();
  }

  List<Expression.Invocation> calls() {
    return expressions.calls();
  }

  private Statement statement() {
    Token token = cursor.next();
    if (token.kind() == Token.Kind.DATA) {
      return new Statement.Output(token.line(), new Expression.Constant(Datum.of(token.text())));
    }
    Statement statement =
        token.is("{{")
            ? new Statement.Output(token.line(), expressions.expressions())
            : cursor.nested(() -> tag(token.line()));
    cursor.expect(token.is("{{") ? "}}" : "%}");
    return statement;
  }

  private Statement tag(int line) {
    String tag = cursor.name();
    return switch (tag) {
      case "if" -> conditional(line);
      case "for" -> loop(line);
      case "set" -> assignment(line);
      case "with" -> with(line);
      case "do" -> new Statement.Do(line, expressions.expressions());
      case "macro" -> macro(line, assignableName(), parameters(), "endmacro");
      case "call" -> callBlock(line);
      case "filter" -> new Statement.Output(line, captured(line, "endfilter"));
      case "include", "import", "from", "extends", "block" ->
          throw cursor.error(
              "The tag '%s' is not supported. Put what models share in macros/.", tag);
      default ->
          throw tag.startsWith("end") || tag.equals("else") || tag.equals("elif")
              ? cursor.error("'%s' does not belong to the block that is open here.", tag)
              : cursor.error(
                  "The tag '%s' is not supported. Use if, for, set, with, do, macro, call, filter"
                      + " or raw.",
                  tag);
    };
  }

  /// Reads from the end of the opening tag to the name of one of `endings`, which is left unread.
  private List<Statement> body(int line, String... endings) {
    cursor.skips(":");
    cursor.expect("%}");
    List<Statement> body = new ArrayList<>();
    while (!cursor.sees("{%") || Arrays.stream(endings).noneMatch(cursor.peek(1)::is)) {
      if (cursor.peek().kind() == Token.Kind.END) {
        throw cursor.errorAt(line, TemplateError.of("This block has no {%% %s %%}.", endings[0]));
      }
      body.add(statement());
    }
    cursor.expect("{%");
    return body;
  }

  private List<Statement> closedBody(int line, String ending) {
    List<Statement> body = body(line, ending);
    cursor.expect(ending);
    return body;
  }

  private List<Statement> otherwise(int line, String ending) {
    List<Statement> body = cursor.skips("else") ? body(line, ending) : List.of();
    cursor.expect(ending);
    return body;
  }

  private Statement conditional(int line) {
    List<Statement.Branch> branches = new ArrayList<>();
    do {
      branches.add(
          new Statement.Branch(
              expressions.expressionsWithoutIf(), body(line, "endif", "elif", "else")));
    } while (cursor.skips("elif"));
    branches.add(
        new Statement.Branch(new Expression.Constant(Datum.of(true)), otherwise(line, "endif")));
    return new Statement.If(line, branches);
  }

  private Statement loop(int line) {
    Target target = targets();
    cursor.expect("in");
    Expression items = expressions.expressionsWithoutIf();
    Optional<Expression> condition =
        cursor.skips("if") ? Optional.of(expressions.expression()) : Optional.empty();
    if (cursor.sees("recursive")) {
      throw cursor.error("Recursive loops are not supported. Use a macro that calls itself.");
    }
    return new Statement.For(
        line, target, items, condition, body(line, "endfor", "else"), otherwise(line, "endfor"));
  }

  private Statement assignment(int line) {
    Target target = targets();
    if (cursor.skips("=")) {
      return new Statement.Assignment(line, target, expressions.expressions());
    }
    if (!cursor.skips("|") && !cursor.sees("%}")) {
      throw cursor.expected("'='");
    }
    return new Statement.Assignment(line, target, captured(line, "endset"));
  }

  /// Any filters, then the body that they apply to.
  private Expression captured(int line, String ending) {
    List<Statement> body = new ArrayList<>();
    Expression value = new Expression.Captured(body);
    if (!cursor.sees("%}")) {
      do {
        value = expressions.filter(value);
      } while (cursor.skips("|"));
    }
    body.addAll(closedBody(line, ending));
    return value;
  }

  private Statement with(int line) {
    List<Statement.Assignment> assignments = new ArrayList<>();
    while (!cursor.sees("%}")) {
      if (!assignments.isEmpty()) {
        cursor.expect(",");
      }
      Target target = targets();
      cursor.expect("=");
      assignments.add(new Statement.Assignment(line, target, expressions.expression()));
    }
    return new Statement.With(line, assignments, closedBody(line, "endwith"));
  }

  private Statement.Macro macro(
      int line, String name, List<Statement.Parameter> parameters, String ending) {
    int namesBefore = namesRead().size();
    List<Statement> body = closedBody(line, ending);
    return new Statement.Macro(
        line,
        name,
        parameters,
        body,
        Set.copyOf(namesRead().subList(namesBefore, namesRead().size())));
  }

  private Statement callBlock(int line) {
    List<Statement.Parameter> parameters = cursor.sees("(") ? parameters() : List.of();
    if (expressions.expression() instanceof Expression.Located(int _, Expression.Invocation call)) {
      return new Statement.CallBlock(line, call, macro(line, "caller", parameters, "endcall"));
    }
    throw cursor.error("A call block must call a macro.");
  }

  private List<Statement.Parameter> parameters() {
    List<Statement.Parameter> parameters = new ArrayList<>();
    cursor.expect("(");
    cursor.eachUntil(
        ")",
        () -> {
          String name = assignableName();
          Optional<Expression> fallback =
              cursor.skips("=") ? Optional.of(expressions.expression()) : Optional.empty();
          if (fallback.isEmpty()
              && !parameters.isEmpty()
              && parameters.getLast().fallback().isPresent()) {
            throw cursor.error(
                "'%s' needs a default, as it follows a parameter that has one.", name);
          }
          parameters.add(new Statement.Parameter(name, fallback));
        });
    return parameters;
  }

  private Target targets() {
    Target first = target();
    if (!cursor.sees(",")) {
      return first;
    }
    List<Target> parts = new ArrayList<>(List.of(first));
    while (cursor.skips(",") && !cursor.sees(")", "in", "=")) {
      parts.add(target());
    }
    return new Target.Several(parts);
  }

  private Target target() {
    if (cursor.skips("(")) {
      Target inner = cursor.nested(this::targets);
      cursor.expect(")");
      return inner;
    }
    String name = assignableName();
    return cursor.skips(".") ? new Target.Field(name, cursor.name()) : new Target.Name(name);
  }

  private String assignableName() {
    if (CONSTANTS.contains(cursor.peek().text())) {
      throw cursor.expected("a name");
    }
    return cursor.name();
  }
}
