package dev.weir.semantic.expression;

import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// A formula. As parsed it has [Name]s. A plan replaces those by [Stored] columns, and its
/// aggregates by [Measure]s.
public sealed interface Expression {
  /// A name as written, such as `SALE.amount`.
  record Name(List<String> parts) implements Expression {
    /// In a metric, a name of several parts starts with its dataset.
    public List<String> withoutQualifier() {
      return parts.size() == 1 ? parts : parts.subList(1, parts.size());
    }

    @Override
    public String toString() {
      return String.join(".", parts);
    }
  }

  /// A column of one of a plan's sources, or a member of that struct.
  record Stored(String source, String column, List<String> members) implements Expression {}

  /// The plan's aggregate of that number.
  record Measure(int index) implements Expression {}

  /// The plan's dimension of that number.
  record Group(int index) implements Expression {}

  /// A value of one of the plan's blocks, by their positions.
  record Cell(int block, int position) implements Expression {}

  /// A constant of the model's. A number keeps its spelling, which decides its type.
  record Literal(Kind kind, String text) implements Expression {
    public enum Kind {
      NULL,
      BOOLEAN,
      NUMBER,
      TEXT
    }

    public static Literal text(String text) {
      return new Literal(Kind.TEXT, text);
    }

    public static Literal number(long number) {
      return new Literal(Kind.NUMBER, Long.toString(number));
    }
  }

  /// A value of the caller's, which never becomes SQL text.
  record Parameter(Value value, ValueType type) implements Expression {}

  record Cast(Expression value, ValueType type, OnFailure onFailure) implements Expression {
    public enum OnFailure {
      FAIL,
      NULL
    }

    public static Cast of(Expression value, ValueType type) {
      return new Cast(value, type, OnFailure.FAIL);
    }
  }

  record Apply(Scalar function, List<Expression> arguments) implements Expression {}

  /// `order` is that of `WITHIN GROUP`.
  record Aggregate(
      Fold function,
      List<Expression> arguments,
      boolean isDistinct,
      Optional<Expression> filter,
      List<Sort> order)
      implements Expression {
    public static final Aggregate ROW_COUNT =
        new Aggregate(Fold.COUNT, List.of(), false, Optional.empty(), List.of());

    public Aggregate mapChildren(UnaryOperator<Expression> change) {
      return new Aggregate(
          function,
          map(arguments, change),
          isDistinct,
          filter.map(change),
          Sort.map(order, change));
    }
  }

  record Window(Aggregate call, List<Expression> partition, List<Sort> order, Frame frame)
      implements Expression {}

  /// A field's window. It runs over all the rows of one of a plan's sources, ahead of any filter or
  /// join, and is then read like a column.
  record Windowed(String source, Window window) implements Expression {}

  record Sort(Expression key, boolean isDescending, boolean hasNullsFirst) {
    static List<Sort> map(List<Sort> sorts, UnaryOperator<Expression> change) {
      return sorts.stream()
          .map(sort -> new Sort(change.apply(sort.key), sort.isDescending, sort.hasNullsFirst))
          .toList();
    }
  }

  record Frame(Unit unit, Bound start, Bound end) {
    public enum Unit {
      ROWS,
      RANGE,
      GROUPS
    }

    public enum Side {
      PRECEDING,
      CURRENT,
      FOLLOWING
    }

    /// Unbounded without a distance.
    public record Bound(Side side, Optional<Expression> distance) {
      Bound map(UnaryOperator<Expression> change) {
        return new Bound(side, distance.map(change));
      }
    }
  }

  /// This node with each expression directly below it changed. A window's own call is no such
  /// child, but its arguments are.
  default Expression withChildren(UnaryOperator<Expression> change) {
    return switch (this) {
      case Name _, Stored _, Measure _, Group _, Cell _, Literal _, Parameter _ -> this;
      case Windowed(String source, Window window) ->
          new Windowed(source, (Window) window.withChildren(change));
      case Cast cast -> new Cast(change.apply(cast.value), cast.type, cast.onFailure);
      case Apply apply -> new Apply(apply.function, map(apply.arguments, change));
      case Aggregate aggregate -> aggregate.mapChildren(change);
      case Window(Aggregate call, List<Expression> partition, List<Sort> order, Frame frame) ->
          new Window(
              call.mapChildren(change),
              map(partition, change),
              Sort.map(order, change),
              new Frame(frame.unit, frame.start.map(change), frame.end.map(change)));
    };
  }

  /// The outermost nodes of a type, this one included.
  default <T extends Expression> List<T> find(Class<T> type) {
    List<T> found = new ArrayList<>();
    Expression _ =
        replace(
            type,
            node -> {
              found.add(node);
              return node;
            });
    return found;
  }

  /// This tree with the outermost nodes of a type replaced.
  default <T extends Expression> Expression replace(Class<T> type, Function<T, Expression> change) {
    return type.isInstance(this)
        ? change.apply(type.cast(this))
        : withChildren(child -> child.replace(type, change));
  }

  /// This tree with each part that is a key of the map replaced. A field's window is not looked
  /// into.
  default Expression substitute(Map<Expression, Expression> replacements) {
    return replacements.isEmpty()
        ? this
        : Objects.requireNonNullElseGet(
            replacements.get(this),
            () ->
                this instanceof Windowed
                    ? this
                    : withChildren(child -> child.substitute(replacements)));
  }

  private static List<Expression> map(
      List<Expression> expressions, UnaryOperator<Expression> change) {
    return expressions.stream().map(change).toList();
  }
}
