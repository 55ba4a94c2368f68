package dev.weir.scratch;

import dev.weir.engine.Sandbox;
import dev.weir.table.Column;
import dev.weir.table.Table;
import java.nio.file.Path;
import java.util.List;

/// What a scratch name stands for. All of it is kept outside the workers, so losing one loses
/// nothing.
sealed interface Content {
  /// Rows in the server's memory.
  record Held(Table table) implements Content {
    @Override
    public List<Column> columns() {
      return table.columns();
    }
  }

  /// A DuckDB database file with one table, `rows`. Parquet would round huge integers and
  /// intervals.
  record Stored(Path file, List<Column> columns, long rowCount, long bytes, boolean hasCollation)
      implements Content {}

  /// Rows that are worked out when SQL first names them.
  record Planned(Sandbox sandbox, Pending rows, List<Column> columns) implements Content {}

  record View(Query query, List<Column> columns) implements Content {}

  List<Column> columns();
}
