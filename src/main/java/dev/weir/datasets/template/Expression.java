package dev.weir.datasets.template;

import java.util.List;
import java.util.Map;

/// An expression as parsed. The kinds that can fail know their line.
sealed interface Expression {
  record Constant(Datum value) implements Expression {}

  record Variable(String name) implements Expression {}

  record ListOf(List<Expression> items) implements Expression {}

  record TupleOf(List<Expression> items) implements Expression {}

  record DictOf(List<Map.Entry<Expression, Expression>> entries) implements Expression {}

  record Not(Expression operand) implements Expression {}

  record And(Expression left, Expression right) implements Expression {}

  record Or(Expression left, Expression right) implements Expression {}

  record Conditional(Expression condition, Expression then, Expression otherwise)
      implements Expression {}

  record Concatenation(List<Expression> parts) implements Expression {}

  record Signed(String sign, Expression operand) implements Expression {}

  record Arithmetic(String operator, Expression left, Expression right) implements Expression {}

  /// A chain such as `a < b <= c`, with one operand more than operators.
  record Comparisons(List<Expression> operands, List<String> operators) implements Expression {}

  record Attribute(Expression owner, String name) implements Expression {}

  record Item(Expression owner, Expression key) implements Expression {}

  record Slice(Expression owner, Expression start, Expression stop, Expression step)
      implements Expression {}

  record Invocation(Expression callee, List<Passed> arguments) implements Expression {}

  record Filtered(Expression subject, String filter, List<Passed> arguments)
      implements Expression {}

  record Tested(Expression subject, String test, List<Passed> arguments) implements Expression {}

  /// The output of the statements inside a block `set` or a `filter`.
  record Captured(List<Statement> body) implements Expression {}

  /// Gives errors in `inner` their line, which in a long tag is not the tag's own.
  record Located(int line, Expression inner) implements Expression {}

  /// One argument of a call.
  ///
  /// @param name the keyword; or empty, `*` or `**` for a positional or spread argument
  record Passed(String name, Expression value) {}
}
