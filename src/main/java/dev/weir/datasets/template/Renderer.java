package dev.weir.datasets.template;

import dev.weir.datasets.template.Statement.Target;
import dev.weir.tool.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/// Runs the statements of one file. A macro keeps the renderer that defined it, so its errors name
/// its own file.
final class Renderer {
  /// What becomes of the text outside tags, in this rendering.
  static final ScopedValue<UnaryOperator<String>> OWN_TEXT = ScopedValue.newInstance();

  private static final Pattern NEGATIVE = Pattern.compile("-[\\d.]");

  /// SQL's comments, and its quotes that are closed again.
  private static final Pattern CLOSED =
      Pattern.compile("(?s)--[^\\n]*+|/\\*.*?\\*/|'[^']*+'|\"[^\"]*+\"");

  private final String file;

  Renderer(String file) {
    this.file = file;
  }

  String render(List<Statement> statements, Scope scope) {
    StringBuilder output = new StringBuilder();
    run(statements, scope, output);
    return output.toString();
  }

  Refusal locate(TemplateError error, int line) {
    return error.at(file, line);
  }

  private void run(List<Statement> statements, Scope scope, StringBuilder output) {
    for (Statement statement : statements) {
      try {
        Budget.deeper(
            () -> {
              run(statement, scope, output);
              return output;
            });
      } catch (TemplateError e) {
        throw locate(e, statement.line());
      }
    }
  }

  private void run(Statement statement, Scope scope, StringBuilder output) {
    Evaluator values = new Evaluator(this, scope);
    switch (statement) {
      case Statement.Output print -> {
        String text = values.evaluate(print.value()).print();
        boolean isValue = !(print.value() instanceof Expression.Constant(Datum.Text _));
        if (isValue) {
          Budget.append(output, wouldStartComment(output, text) ? " " + text : text);
        } else {
          Budget.append(output, OWN_TEXT.orElse(UnaryOperator.identity()).apply(text));
        }
      }
      case Statement.Do action -> values.evaluate(action.action());
      case Statement.Assignment set -> assign(set.target(), values.evaluate(set.value()), scope);
      case Statement.If choice -> {
        for (Statement.Branch branch : choice.branches()) {
          if (values.evaluate(branch.condition()).isTrue()) {
            run(branch.body(), scope, output);
            break;
          }
        }
      }
      case Statement.For loop ->
          repeat(loop, Sequences.items(values.evaluate(loop.items())), scope, output);
      case Statement.With with -> {
        Scope inner = scope.inner();
        with.assignments()
            .forEach(set -> assign(set.target(), values.evaluate(set.value()), inner));
        run(with.body(), inner, output);
      }
      case Statement.Macro macro -> scope.set(macro.name(), define(macro, scope));
      case Statement.CallBlock block ->
          Budget.append(
              output,
              values.invoke(block.call(), Map.of("caller", define(block.caller(), scope))).print());
    }
  }

  /// In SQL, `5-{{ n }}` with a negative number would turn the rest of the line into a comment.
  private boolean wouldStartComment(StringBuilder output, String text) {
    return text.startsWith("-")
        && !output.isEmpty()
        && output.charAt(output.length() - 1) == '-'
        && !file.endsWith(".yml")
        && NEGATIVE.matcher(text).lookingAt()
        && CLOSED
            .matcher(output)
            .replaceAll("")
            .chars()
            .noneMatch(each -> each == '\'' || each == '"');
  }

  private void repeat(
      Statement.For statement, List<Datum> items, Scope scope, StringBuilder output) {
    Loop loop = new Loop(items.stream().filter(item -> passes(statement, item, scope)).toList());
    if (!loop.hasMore()) {
      run(statement.otherwise(), scope.inner(), output);
    }
    while (loop.hasMore()) {
      Scope turn = scope.inner();
      turn.set("loop", loop);
      assign(statement.target(), loop.advance(), turn);
      run(statement.body(), turn, output);
    }
  }

  private boolean passes(Statement.For loop, Datum item, Scope scope) {
    if (loop.condition().isEmpty()) {
      return true;
    }
    Scope trial = scope.inner();
    assign(loop.target(), item, trial);
    return new Evaluator(this, trial).evaluate(loop.condition().get()).isTrue();
  }

  private static void assign(Target target, Datum value, Scope scope) {
    switch (target) {
      case Target.Name(String name) -> scope.set(name, value);
      case Target.Field(String owner, String name) -> {
        switch (scope.get(owner)) {
          case Globals.Namespace(Dict attributes) -> attributes.put(name, value);
          case Dict dict -> dict.put(name, value);
          case Datum other ->
              throw TemplateError.expected("a namespace or dict to assign to", other);
        }
      }
      case Target.Several(List<Target> parts) -> {
        List<Datum> items = Sequences.unpack(value, parts.size());
        for (int at = 0; at < parts.size(); at++) {
          assign(parts.get(at), items.get(at), scope);
        }
      }
    }
  }

  private Routine define(Statement.Macro macro, Scope home) {
    return Routine.of(
        macro.name(),
        Routine.ANY,
        arguments -> Datum.of(render(macro.body(), bind(macro, arguments, home.inner()))));
  }

  /// A macro takes surplus arguments only if its body reads `varargs`, `kwargs` or `caller`.
  private Scope bind(Statement.Macro macro, Arguments arguments, Scope scope) {
    Deque<Datum> positional = new ArrayDeque<>(arguments.positional());
    Map<String, Datum> keywords = new LinkedHashMap<>(arguments.keywords());
    for (Statement.Parameter parameter : macro.parameters()) {
      String name = parameter.name();
      scope.set(
          name,
          Optional.ofNullable(positional.isEmpty() ? keywords.remove(name) : positional.poll())
              .or(() -> parameter.fallback().map(new Evaluator(this, scope)::evaluate))
              .orElseGet(
                  () -> new Datum.Undefined(macro.name() + " was not given '" + name + "'.")));
    }
    if (readsSpecial(macro, "caller")) {
      scope.set(
          "caller",
          Objects.requireNonNullElse(
              keywords.remove("caller"),
              new Datum.Undefined(macro.name() + " was not used in a call block.")));
    }
    if (readsSpecial(macro, "varargs")) {
      scope.set("varargs", Datum.tuple(List.copyOf(positional)));
    } else if (!positional.isEmpty()) {
      throw TemplateError.of(
          "%s takes at most %d arguments.", macro.name(), macro.parameters().size());
    }
    if (readsSpecial(macro, "kwargs")) {
      Dict rest = new Dict();
      keywords.forEach(rest::put);
      scope.set("kwargs", rest);
    } else if (!keywords.isEmpty()) {
      throw TemplateError.of("%s does not take %s by name here.", macro.name(), keywords.keySet());
    }
    return scope;
  }

  private static boolean readsSpecial(Statement.Macro macro, String name) {
    return macro.names().contains(name)
        && macro.parameters().stream().noneMatch(parameter -> parameter.name().equals(name));
  }
}
