package dev.weir.scratch;

import java.util.HashMap;
import java.util.Map;

/// Lets the guard see a `PIVOT … ON a` that has no `IN` list, which DuckDB turns into two
/// statements and so will not show.
final class OpenPivots {
  private OpenPivots() {}

  /// The same query with each `ON a USING b` as `ON x IN (0) USING a, b`. It means something else,
  /// but has all the same tables and expressions.
  static String closed(String sql) {
    Tokens tokens = Tokens.of(sql);
    Map<Integer, String> awaitedAtDepth = new HashMap<>();
    StringBuilder closed = new StringBuilder();
    int copied = 0;
    for (Tokens.Token token : tokens.all()) {
      int depth = token.depth();
      awaitedAtDepth.remove(depth + 1);
      if (token.is("PIVOT")) {
        awaitedAtDepth.put(depth, "ON");
      } else if (token.is("JOIN")) {
        awaitedAtDepth.remove(depth);
      } else if (token.is(awaitedAtDepth.getOrDefault(depth, ""))) {
        closed
            .append(sql, copied, token.start())
            .append(token.is("ON") ? "ON x IN (0) USING" : ",");
        copied = token.end();
        awaitedAtDepth.put(depth, token.is("ON") ? "USING" : "");
      }
    }
    return closed.append(sql, copied, sql.length()).toString();
  }
}
