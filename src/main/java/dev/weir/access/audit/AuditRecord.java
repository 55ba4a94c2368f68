package dev.weir.access.audit;

import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;

/// One call. It holds no secret, no SQL, no filter value and no row.
///
/// @param action a tool's name, or a route's method and path template
/// @param objects what the call named, such as `database` and `table`
/// @param outcome [#OK], or the code of the refusal
/// @param rows how many the answer had, if it had rows
public record AuditRecord(
    Instant at,
    String callerId,
    String callerName,
    String door,
    String action,
    Map<String, String> objects,
    String outcome,
    OptionalLong rows,
    long micros) {
  public static final String OK = "ok";
}
