package dev.weir.datasets.template;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/// A tag, or the text between tags, as parsed.
sealed interface Statement {
  int line();

  record Output(int line, Expression value) implements Statement {}

  record Do(int line, Expression action) implements Statement {}

  record Assignment(int line, Target target, Expression value) implements Statement {}

  record If(int line, List<Branch> branches) implements Statement {}

  record For(
      int line,
      Target target,
      Expression items,
      Optional<Expression> condition,
      List<Statement> body,
      List<Statement> otherwise)
      implements Statement {}

  record With(int line, List<Assignment> assignments, List<Statement> body) implements Statement {}

  /// `names` are the variables that the body reads, which tell if it takes extra arguments.
  record Macro(
      int line, String name, List<Parameter> parameters, List<Statement> body, Set<String> names)
      implements Statement {}

  record CallBlock(int line, Expression.Invocation call, Macro caller) implements Statement {}

  record Branch(Expression condition, List<Statement> body) {}

  record Parameter(String name, Optional<Expression> fallback) {}

  /// What a value is assigned to.
  sealed interface Target {
    record Name(String name) implements Target {}

    record Field(String owner, String name) implements Target {}

    record Several(List<Target> parts) implements Target {}
  }
}
