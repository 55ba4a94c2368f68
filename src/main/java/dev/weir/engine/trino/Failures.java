package dev.weir.engine.trino;

import dev.weir.engine.EngineCode;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/// What callers are told when Trino gives no answer. Its own words can hold data, paths and hosts,
/// so they go only to the log.
final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  static Refusal unavailable() {
    return Refusal.of(
            TrinoCode.TRINO_UNAVAILABLE, "Trino, which runs this query, is down or not answering.")
        .next("Try again later. An operator finds the cause in the server's log.");
  }

  static Refusal denied() {
    return Refusal.of(
            TrinoCode.TRINO_UNAVAILABLE, "Trino, which runs this query, refused Weir's account.")
        .next("An operator can check 'trino_user', 'trino_password' and Trino's access rules.");
  }

  /// The names are those of Trino's `StandardErrorCode`.
  static Refusal withheld(String query, JsonNode error) {
    String name = error.path("errorName").asString("");
    LOG.warn(
        "Trino's query {} failed with {}: {}", query, name, error.path("message").asString(""));
    return switch (name) {
      case "SERVER_STARTING_UP",
          "SERVER_SHUTTING_DOWN",
          "NO_NODES_AVAILABLE",
          "REMOTE_HOST_GONE",
          "REMOTE_TASK_ERROR",
          "REMOTE_TASK_FAILED",
          "REMOTE_TASK_MISMATCH",
          "PAGE_TRANSPORT_ERROR",
          "PAGE_TRANSPORT_TIMEOUT",
          "TOO_MANY_REQUESTS_FAILED" ->
          unavailable();
      case "PERMISSION_DENIED" -> denied();
      case "QUERY_QUEUE_FULL" ->
          Refusal.of(CommonCode.BUSY, "Trino's queue of queries is full.")
              .next("Try again shortly.");
      case "CATALOG_NOT_FOUND", "SCHEMA_NOT_FOUND", "TABLE_NOT_FOUND" ->
          failed(
              "Trino does not find the table. An operator can check 'trino_databases' and that"
                  + " catalog");
      case "INVALID_ARGUMENTS" ->
          failed("Trino does not find the table's snapshot, which may have expired. Ask again");
      case "INVALID_CAST_ARGUMENT", "GENERIC_USER_ERROR" ->
          failed("a stored value could not be converted to the type asked for");
      case "NUMERIC_VALUE_OUT_OF_RANGE", "INVALID_FUNCTION_ARGUMENT" ->
          failed("a result is out of range for its type or function");
      case "USER_CANCELED", "ADMINISTRATIVELY_KILLED" -> failed("it was stopped in Trino");
      default ->
          failed(
              switch (error.path("errorType").asString("")) {
                case "INSUFFICIENT_RESOURCES" ->
                    "it needs more memory or time than Trino allows. Ask for less";
                case "USER_ERROR" -> "Trino cannot work out one of its expressions";
                default -> "Trino could not read the table, or had a fault";
              });
    };
  }

  private static Refusal failed(String cause) {
    return Refusal.of(EngineCode.QUERY_FAILED, "The query failed: %s.", cause)
        .next("The detail can hold data, so it is only in the server's log.");
  }
}
