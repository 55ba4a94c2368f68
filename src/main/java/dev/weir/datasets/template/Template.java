package dev.weir.datasets.template;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/// A Jinja file, parsed once and rendered by any number of threads.
///
/// A mistake in it is a [Refusal] with [TemplateCode#INVALID_TEMPLATE] that names file and line.
public final class Template {
  /// The text of a template, and the file name that errors give.
  public record Source(String file, String text) {}

  private final Renderer renderer;
  private final List<Statement> statements;
  private final List<Template> preludes;
  private final List<Expression.Invocation> calls;

  private Template(Source source, List<Template> preludes) {
    StatementParser parser = new StatementParser(source);
    this.renderer = new Renderer(source.file());
    this.statements = parser.template();
    this.preludes = List.copyOf(preludes);
    this.calls = parser.calls();
  }

  public static Template compile(Source source) {
    return compile(source, List.of());
  }

  /// `preludes` are macro files. They run first, in the same scope, as if they stood at the top.
  public static Template compile(Source source, List<Template> preludes) {
    return new Template(source, preludes);
  }

  /// The texts that this file itself gives as a literal first argument to `function`.
  public Set<String> literalArguments(String function) {
    Set<String> texts = new LinkedHashSet<>();
    for (Expression.Invocation call : calls) {
      if (call.callee().equals(new Expression.Variable(function))
          && !call.arguments().isEmpty()
          && call.arguments().getFirst().value()
              instanceof Expression.Constant(Datum.Text(String text))) {
        texts.add(text);
      }
    }
    return texts;
  }

  /// Throws a [Refusal] with [CommonCode#CANCELLED] once the thread is interrupted.
  public String render(Map<String, ? extends Datum> variables) {
    return Budget.within(() -> renderIn(new Scope(variables)));
  }

  /// The same, where the text that stands in the files themselves, as against what their
  /// expressions print, first goes through `ownText`.
  public String render(Map<String, ? extends Datum> variables, UnaryOperator<String> ownText) {
    return ScopedValue.where(Renderer.OWN_TEXT, ownText).call(() -> render(variables));
  }

  private String renderIn(Scope scope) {
    StringBuilder output = new StringBuilder();
    for (Template prelude : preludes) {
      String text = prelude.renderIn(scope);
      // A closing SQL comment must not swallow the first line of what follows.
      output.append(text.isBlank() ? "" : text + "\n");
    }
    return output.append(renderer.render(statements, scope)).toString();
  }
}
