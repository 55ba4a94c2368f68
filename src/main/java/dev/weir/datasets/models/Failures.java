package dev.weir.datasets.models;

import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.QueryFailure;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Words an error from a database for the caller. Its text can hold rows that a dataset hides, so
/// only the workspace's owner reads it.
final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  static Refusal of(Call call, String model, RuntimeException failure) {
    if (call.caller() instanceof Caller.Owner) {
      return Refusal.of(
          ModelCode.MODEL_FAILED, "The model '%s' failed: %s", model, failure.getMessage());
    }
    LOG.warn("The model '{}' failed: {}", model, failure.getMessage());
    return Refusal.of(ModelCode.MODEL_FAILED, "The model '%s' failed.", model)
        .next("The detail can hold data, so it is only in the server's log.");
  }

  /// For SQL that the caller wrote, over rows that the caller may see.
  static Refusal ofOwnSql(QueryFailure failure) {
    // What follows DuckDB's message is the statement as Weir wrapped it.
    return Refusal.of(
        DatasetCode.INVALID_SQL_QUERY,
        "The SQL query failed: %s",
        failure.getMessage().split("\\s+LINE \\d+:", 2)[0]);
  }
}
