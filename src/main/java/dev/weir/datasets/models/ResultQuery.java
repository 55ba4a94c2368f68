package dev.weir.datasets.models;

import dev.weir.engine.Engine;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;

/// Runs a caller's `sql_query` over a result.
final class ResultQuery {
  private ResultQuery() {}

  @SuppressWarnings("DoNotCallSuggester")
  static Table run(Engine engine, Call call, Table result, String sql, Duration limit) {
    throw Refusal.of(CommonCode.UNSUPPORTED, "sql_query is not available yet.");
  }
}
