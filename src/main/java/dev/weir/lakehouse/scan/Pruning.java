package dev.weir.lakehouse.scan;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/// Rules files out by their partition and by the bounds of their columns.
final class Pruning extends ExpressionVisitors.ExpressionVisitor<Expression> {
  private final TableState table;

  private Pruning(TableState table) {
    this.table = table;
  }

  /// The indexes of the files that may hold a row for which `filter` is true.
  static BitSet survivors(TableState table, Expression filter, List<FileScanTask> tasks) {
    BitSet survivors = new BitSet();
    Expression safe = ExpressionVisitors.visit(Expressions.rewriteNot(filter), new Pruning(table));
    if (safe.op() == Expression.Operation.TRUE) {
      survivors.set(0, tasks.size());
      return survivors;
    }
    Expression bound = Binder.bind(table.schema().asStruct(), safe, true);
    InclusiveMetricsEvaluator bounds = new InclusiveMetricsEvaluator(table.schema(), safe);
    Map<Integer, Evaluator> partitions = new HashMap<>();
    for (int index = 0; index < tasks.size(); index++) {
      DataFile file = tasks.get(index).file();
      PartitionSpec spec = tasks.get(index).spec();
      Evaluator partition =
          partitions.computeIfAbsent(
              spec.specId(),
              _ -> new Evaluator(spec.partitionType(), Projections.inclusive(spec).project(bound)));
      survivors.set(index, partition.eval(file.partition()) && bounds.eval(file));
    }
    return survivors;
  }

  /// Iceberg and SQL order NaN and -0.0 differently, and the bounds of a column that was a date are
  /// still in days. Writers disagree on the order of UUIDs. Conditions on these rule nothing out.
  @Override
  public <T> Expression predicate(UnboundPredicate<T> predicate) {
    NestedField field =
        requireNonNull(table.schema().findField(predicate.ref().name()), predicate.ref().name());
    boolean isSafe =
        switch (field.type().typeId()) {
          case FLOAT, DOUBLE, UUID -> false;
          case TIMESTAMP, TIMESTAMP_NANO ->
              table.metadata().schemas().stream()
                  .noneMatch(
                      schema -> Types.DateType.get().equals(schema.findType(field.fieldId())));
          default -> true;
        };
    return isSafe ? predicate : Expressions.alwaysTrue();
  }

  @Override
  public Expression alwaysTrue() {
    return Expressions.alwaysTrue();
  }

  @Override
  public Expression alwaysFalse() {
    return Expressions.alwaysFalse();
  }

  @Override
  public Expression and(Expression left, Expression right) {
    return Expressions.and(left, right);
  }

  @Override
  public Expression or(Expression left, Expression right) {
    return Expressions.or(left, right);
  }
}
