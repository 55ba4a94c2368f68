package dev.weir.scratch;

import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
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
    if (caller instanceof Caller.User && next == reservedUpTo) {
      reservedUpTo =
          store
              .write(
                  database ->
                      database.first(
                          row -> row.getLong(1),
                          "UPDATE users SET next_handle = next_handle + ? WHERE id = ? RETURNING"
                              + " next_handle",
                          BLOCK,
                          caller.id()))
              .orElseThrow(() -> Refusal.of(CommonCode.FORBIDDEN, "Your user has been removed."));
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
                            "SELECT next_handle FROM users WHERE id = ?",
                            caller.id()))
                .orElse(0L);
    return Long.parseLong(handle.group(1)) < taken;
  }
}
