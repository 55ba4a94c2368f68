package dev.weir.datasets.template;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/// Works out expressions in one scope.
final class Evaluator {
  private final Renderer renderer;
  private final Scope scope;

  Evaluator(Renderer renderer, Scope scope) {
    this.renderer = renderer;
    this.scope = scope;
  }

  Datum evaluate(Expression expression) {
    if (expression instanceof Expression.Located(int line, Expression inner)) {
      try {
        return evaluate(inner);
      } catch (TemplateError e) {
        throw renderer.locate(e, line);
      }
    }
    return Budget.deeper(() -> valueOf(expression));
  }

  /// Calls a routine with the arguments as written, and `extra` ones.
  Datum invoke(Expression.Invocation call, Map<String, Datum> extra) {
    Datum callee = evaluate(call.callee());
    if (callee instanceof Routine routine) {
      return withArguments(call.arguments(), extra, routine::call);
    }
    throw TemplateError.expected("a function", callee);
  }

  private Datum valueOf(Expression expression) {
    return switch (expression) {
      case Expression.Constant constant -> constant.value();
      case Expression.Variable variable -> scope.get(variable.name());
      case Expression.ListOf list -> new ListValue(each(list.items()));
      case Expression.TupleOf tuple -> Datum.tuple(each(tuple.items()));
      case Expression.DictOf literal -> {
        Dict dict = new Dict();
        literal
            .entries()
            .forEach(entry -> dict.put(evaluate(entry.getKey()), evaluate(entry.getValue())));
        yield dict;
      }
      case Expression.Not not -> Datum.of(!evaluate(not.operand()).isTrue());
      case Expression.And and -> {
        Datum left = evaluate(and.left());
        yield left.isTrue() ? evaluate(and.right()) : left;
      }
      case Expression.Or or -> {
        Datum left = evaluate(or.left());
        yield left.isTrue() ? left : evaluate(or.right());
      }
      case Expression.Conditional choice ->
          evaluate(evaluate(choice.condition()).isTrue() ? choice.then() : choice.otherwise());
      case Expression.Concatenation parts ->
          Datum.of(Texts.join("", each(parts.parts()), Datum::print));
      case Expression.Signed signed -> {
        Datum negated = Numbers.negate(evaluate(signed.operand()));
        yield signed.sign().equals("-") ? negated : Numbers.negate(negated);
      }
      case Expression.Arithmetic sum ->
          Operators.apply(sum.operator(), evaluate(sum.left()), evaluate(sum.right()));
      case Expression.Comparisons chain -> Datum.of(holds(chain));
      case Expression.Attribute attribute ->
          Members.attribute(evaluate(attribute.owner()), attribute.name());
      case Expression.Item item -> Members.item(evaluate(item.owner()), evaluate(item.key()));
      case Expression.Slice slice ->
          Sequences.slice(
              evaluate(slice.owner()),
              evaluate(slice.start()),
              evaluate(slice.stop()),
              evaluate(slice.step()));
      case Expression.Invocation call -> invoke(call, Map.of());
      case Expression.Filtered filtered -> {
        Datum subject = evaluate(filtered.subject());
        yield withArguments(
            filtered.arguments(),
            Map.of(),
            (positional, keywords) ->
                Filters.apply(filtered.filter(), subject, positional, keywords));
      }
      case Expression.Tested tested -> {
        Datum subject = evaluate(tested.subject());
        yield withArguments(
            tested.arguments(),
            Map.of(),
            (positional, keywords) -> Tests.apply(tested.test(), subject, positional, keywords));
      }
      case Expression.Captured captured ->
          Datum.of(renderer.render(captured.body(), scope.inner()));
      case Expression.Located _ -> evaluate(expression);
    };
  }

  private List<Datum> each(List<Expression> expressions) {
    List<Datum> values = new ArrayList<>();
    for (Expression expression : expressions) {
      values.add(evaluate(expression));
    }
    return values;
  }

  private boolean holds(Expression.Comparisons chain) {
    Datum left = evaluate(chain.operands().getFirst());
    for (int at = 0; at < chain.operators().size(); at++) {
      Datum right = evaluate(chain.operands().get(at + 1));
      if (!Comparison.holds(chain.operators().get(at), left, right)) {
        return false;
      }
      left = right;
    }
    return true;
  }

  private Datum withArguments(
      List<Expression.Passed> arguments,
      Map<String, Datum> extra,
      BiFunction<List<Datum>, Map<String, Datum>, Datum> call) {
    List<Datum> positional = new ArrayList<>();
    Map<String, Datum> keywords = new LinkedHashMap<>(extra);
    for (Expression.Passed argument : arguments) {
      Datum value = evaluate(argument.value());
      switch (argument.name()) {
        case "" -> positional.add(value);
        case "*" -> positional.addAll(Sequences.items(value));
        case "**" -> {
          if (!(value instanceof Dict dict)) {
            throw TemplateError.expected("a dict after **", value);
          }
          dict.entries().forEach((name, each) -> addKeyword(keywords, Texts.of(name), each));
        }
        default -> addKeyword(keywords, argument.name(), value);
      }
    }
    return call.apply(positional, keywords);
  }

  private static void addKeyword(Map<String, Datum> keywords, String name, Datum value) {
    if (keywords.put(name, value) != null) {
      throw TemplateError.of("The argument '%s' was given twice.", name);
    }
  }
}
