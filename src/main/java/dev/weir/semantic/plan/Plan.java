package dev.weir.semantic.plan;

import dev.weir.lakehouse.LakeTable;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;

/// How a question is answered.
///
/// Each [Side] aggregates one dataset's own rows by the same dimensions, so no join can count a row
/// twice. The sides are merged on those dimensions, NULL matching NULL. Then come the outputs, the
/// conditions on metrics and the order.
///
/// @param measureCount how many aggregates the sides have between them
/// @param outputs dimensions and then metrics, over `Group`s and `Measure`s
public record Plan(
    List<Side> sides,
    int measureCount,
    List<Output> outputs,
    List<Having> having,
    List<Order> order) {
  /// `groups` are the dimensions in order, and `measures` this side's aggregates by their numbers.
  public record Side(
      Source home,
      List<Join> joins,
      List<Expression> groups,
      List<Expression> conditions,
      SortedMap<Integer, Aggregate> measures) {
    public Stream<Expression> expressions() {
      Stream<Expression> keys =
          joins.stream().flatMap(join -> Stream.concat(join.from().stream(), join.to().stream()));
      return Stream.of(keys, groups.stream(), conditions.stream(), measures.values().stream())
          .flatMap(part -> part);
    }
  }

  /// A table under a name of its own.
  public record Source(String name, LakeTable table) {}

  /// A left join onto a key of `dataset`, which must be checked to be unique before the plan runs.
  public record Join(
      Source target,
      List<Expression> from,
      List<Expression> to,
      String dataset,
      List<String> key) {}

  public record Output(String name, Expression expression) {}

  /// `condition` tests `Measure(0)`, which stands for `metric`. A window cannot be tested where it
  /// is computed.
  public record Having(Expression metric, Expression condition) {}

  /// NULLs come last either way.
  public record Order(int output, boolean isDescending) {}
}
