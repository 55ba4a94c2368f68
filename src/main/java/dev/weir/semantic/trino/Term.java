package dev.weir.semantic.trino;

import com.google.common.base.Suppliers;
import dev.weir.engine.Sql;
import dev.weir.engine.trino.TrinoCode;
import dev.weir.lakehouse.scan.DuckTypes;
import dev.weir.lakehouse.storage.Transfers;
import dev.weir.semantic.duckdb.Meanings;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.Expression.Cast;
import dev.weir.semantic.expression.Expression.Literal;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.sql.Names;
import dev.weir.semantic.sql.Syntax;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// An expression at its place in a query. It has the type that DuckDB gives it, and SQL by which
/// Trino gives the same values in that type. Both are worked out when they are first needed.
final class Term {
  private final Expression expression;
  private final Names names;
  private final Meanings meanings;
  private final IdentityHashMap<Expression, Term> parts = new IdentityHashMap<>();
  private final Supplier<ValueType> type = Suppliers.memoize(this::findType);
  private final Supplier<Sql> sql = Suppliers.memoize(() -> Syntax.bounded(write()));

  Term(Expression expression, Names names, Meanings meanings) {
    this.expression = expression;
    this.names = names;
    this.meanings = meanings;
  }

  static Refusal unsupported(String what) {
    return Refusal.of(
            TrinoCode.UNSUPPORTED_ON_TRINO,
            "This question runs on Trino, which has no exact equivalent of %s.",
            what)
        .next(
            "Ask without the metric or field that uses it, or have the model's author write that"
                + " another way.");
  }

  Expression expression() {
    return expression;
  }

  ValueType type() {
    return type.get();
  }

  Kind kind() {
    return type().kind();
  }

  Sql sql() {
    return sql.get();
  }

  /// Another expression at the same place.
  Term part(Expression other) {
    return parts.computeIfAbsent(other, _ -> new Term(other, names, meanings));
  }

  /// An argument of the function that this is.
  Term argument(int index) {
    return arguments().get(index);
  }

  List<Term> arguments() {
    return ((Apply) expression).arguments().stream().map(this::part).toList();
  }

  Scalar function() {
    return ((Apply) expression).function();
  }

  boolean is(Scalar function) {
    return expression instanceof Apply apply && apply.function() == function;
  }

  /// The refusal for this function with such arguments.
  Refusal unsupportedWith(String arguments) {
    return unsupported(function().name() + " " + arguments);
  }

  Sql as(Kind kind) {
    return as(kind.type());
  }

  /// Converted as DuckDB would convert it.
  Sql as(ValueType wanted) {
    return isConstant(expression) && wanted.kind() != Kind.OTHER
        ? part(Cast.of(expression, wanted)).sql()
        : Casts.convert(sql(), type(), wanted);
  }

  /// A bare NULL or text takes the type of whatever it stands beside.
  boolean isUntyped() {
    return expression instanceof Literal(Literal.Kind kind, String _)
        && (kind == Literal.Kind.NULL || kind == Literal.Kind.TEXT);
  }

  /// Its value, if that is the same for all rows and all callers.
  Optional<Value> constant() {
    if (expression instanceof Literal(Literal.Kind kind, String text)
        && kind == Literal.Kind.TEXT) {
      return Optional.of(Value.of(text));
    }
    return isConstant(expression)
        ? Optional.of(Transfers.one(() -> meanings.valueOf(expression)))
        : Optional.empty();
  }

  Optional<String> constantText() {
    return constant().filter(Value.Text.class::isInstance).map(Value::text);
  }

  Optional<Long> constantInteger() {
    return constant().filter(Value.Int.class::isInstance).map(value -> ((Value.Int) value).value());
  }

  private static boolean isConstant(Expression expression) {
    return switch (expression) {
      case Literal _ -> true;
      case Cast cast -> isConstant(cast.value());
      case Apply apply -> apply.arguments().stream().allMatch(Term::isConstant);
      default -> false;
    };
  }

  private ValueType findType() {
    return switch (expression) {
      case Expression.Stored stored -> typeOf(stored);
      case Expression.Parameter parameter -> parameter.type();
      case Cast cast -> cast.type();
      case Expression.Windowed windowed -> part(windowed.window()).type();
      case Expression.Measure _, Expression.Group _, Expression.Cell _ -> {
        Names.Reference reference = names.references().apply(expression);
        yield new Term(reference.meaning(), reference.names(), meanings).type();
      }
      case Expression.Name _, Literal _, Apply _, Aggregate _, Expression.Window _ -> {
        List<ValueType> operands = new ArrayList<>();
        Expression shape =
            expression.withChildren(
                child -> {
                  if (isConstant(child)) {
                    return child;
                  }
                  operands.add(part(child).type());
                  return new Expression.Measure(operands.size() - 1);
                });
        if (operands.contains(Kind.OTHER.type())) {
          yield typeBesideOpaque();
        }
        yield Transfers.one(() -> meanings.typeOver(shape, operands));
      }
    };
  }

  private ValueType typeBesideOpaque() {
    if (expression instanceof Aggregate aggregate && aggregate.function() == Fold.COUNT) {
      return Kind.LONG.type();
    }
    if (is(Scalar.IS_NULL) || is(Scalar.IS_NOT_NULL)) {
      return Kind.BOOLEAN.type();
    }
    throw unsupported("a formula over a nested or binary value");
  }

  private ValueType typeOf(Expression.Stored stored) {
    return names.sources().stream()
        .filter(source -> source.name().equals(stored.source()))
        .flatMap(source -> Tables.resolve(source.table(), stored).stream())
        .map(field -> ValueType.ofSql(DuckTypes.of(field.type()).text()))
        .findFirst()
        .orElseThrow();
  }

  private Sql write() {
    if (expression instanceof Literal(Literal.Kind kind, String text)
        && (kind != Literal.Kind.NUMBER || text.matches("\\d{1,9}"))) {
      return kind == Literal.Kind.TEXT ? Sql.literal(text) : Sql.of(text);
    }
    Optional<Value> constant = constant();
    if (constant.isPresent()) {
      return Casts.constant(constant.get(), type());
    }
    return switch (expression) {
      case Expression.Name _, Literal _ ->
          throw new IllegalArgumentException("Unbound " + expression);
      case Expression.Stored stored -> Syntax.column(stored);
      case Expression.Windowed windowed -> Syntax.column(windowed);
      case Expression.Measure _, Expression.Group _, Expression.Cell _ ->
          names.references().apply(expression).sql();
      case Expression.Parameter(Value value, ValueType bound) ->
          Casts.cast(Sql.bound(value), bound);
      case Cast cast ->
          cast.onFailure() == Cast.OnFailure.FAIL
              ? part(cast.value()).as(cast.type())
              : Casts.attempt(part(cast.value()), cast.type());
      case Apply _ -> Functions.of(this);
      case Aggregate aggregate -> new Folds(this, aggregate, Optional.empty()).sql();
      case Expression.Window window -> new Folds(this, window.call(), Optional.of(window)).sql();
    };
  }
}
