package dev.weir.table;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// An immutable result. An implementation may work its cells out on demand, as a grid window does
/// from its axes.
public interface Table {
  List<Column> columns();

  long rowCount();

  Value cell(long row, int column);

  /// About how much memory this table keeps alive.
  long bytes();

  default List<Value> row(long row) {
    return IntStream.range(0, columns().size()).mapToObj(column -> cell(row, column)).toList();
  }

  /// The first `limit` rows, or all if there are fewer.
  default List<List<Value>> head(int limit) {
    return LongStream.range(0, Math.min(limit, rowCount())).mapToObj(this::row).toList();
  }
}
