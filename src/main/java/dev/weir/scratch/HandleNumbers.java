package dev.weir.scratch;

import dev.weir.store.Store;
import dev.weir.tool.Caller;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Numbers one caller's handles. A user's numbers are reserved in the control database, a block at
/// a time, so that an old conversation never gets another result under a name it remembers.
final class HandleNumbers {
  static final String PREFIX = "mcp_result_";
  static final Pattern HANDLE = Pattern.compile(PREFIX + "(\\d{1,18})", Pattern.CASE_INSENSITIVE);

  private static final int BLOCK = 100;

  private final Caller caller;
  private final Store store;
  private long next;
  private long reservedUpTo;

  HandleNumbers(Caller caller, Store store) {
    this.caller = caller;
    this.store = store;
  }

  synchronized String take() {
    if ((caller instanceof Caller.User || caller instanceof Caller.Outsider)
        && next == reservedUpTo) {
      reservedUpTo =
          store
              .writeAside(
                  database ->
                      database.first(
                          row -> row.getLong(1),
"""
INSERT INTO handle_numbers VALUES (?1, ?2)
ON CONFLICT (caller_id) DO UPDATE SET next_number = handle_numbers.next_number + ?2
RETURNING next_number
""",
                          caller.id(),
                          BLOCK))
              .orElseThrow();
      next = reservedUpTo - BLOCK;
    }
    return PREFIX + next++;
  }

  /// Whether this caller may once have had a handle of that name, perhaps from an earlier process.
  synchronized boolean wasTaken(String name) {
    Matcher handle = HANDLE.matcher(name);
    if (!handle.matches()) {
      return false;
    }
    long taken =
        next < reservedUpTo || caller instanceof Caller.Owner
            ? next
            : store
                .read(
                    database ->
                        database.first(
                            row -> row.getLong(1),
                            "SELECT next_number FROM handle_numbers WHERE caller_id = ?",
                            caller.id()))
                .orElse(0L);
    return Long.parseLong(handle.group(1)) < taken;
  }
}
