package dev.weir.engine;

import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.io.IOException;
import java.util.List;

/// Rows that can be read once, whose types may be known only after the last.
@FunctionalInterface
public interface RowStream {
  /// Takes one row after another.
  @FunctionalInterface
  interface Sink {
    void accept(List<Value> row) throws IOException;
  }

  /// Gives every row to the sink, then returns their columns.
  List<Column> drainTo(Sink sink) throws IOException, InterruptedException;

  static RowStream of(Table table) {
    return sink -> {
      for (long row = 0; row < table.rowCount(); row++) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        sink.accept(table.row(row));
      }
      return table.columns();
    };
  }
}
