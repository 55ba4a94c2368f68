package dev.weir.datasets.models;

import dev.weir.engine.Engine;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;

/// Checks a caller's query over the models.
final class CallersQuery {
  private CallersQuery() {}

  @SuppressWarnings("DoNotCallSuggester")
  static Rendered check(Engine engine, ModelSet set, String sql) {
    throw Refusal.of(CommonCode.UNSUPPORTED, "Queries over models are not available yet.");
  }
}
