package dev.weir.semantic.expression;

import dev.weir.tool.Refusal;

/// A formula's tree, or why it has none. A model with an unsafe formula is still published, and
/// only a question that needs that formula is refused.
public sealed interface Parsed {
  record Safe(Expression expression) implements Parsed {}

  record Unsafe(String text, String construct) implements Parsed {}

  /// `owner` says whose formula it is, such as "Metric 'revenue'".
  default Expression orRefuse(String owner) {
    return switch (this) {
      case Safe(Expression expression) -> expression;
      case Unsafe(String text, String construct) ->
          throw Refusal.of(
                  SemanticCode.UNSAFE_EXPRESSION,
                  "%s cannot be used: its expression `%.80s` has %s.",
                  owner,
                  text,
                  construct)
              .next("The model's author must change it.");
    };
  }
}
