package dev.weir.scratch;

import dev.weir.engine.Result;
import java.io.IOException;

/// Runs a small query whose rows become part of an agent's statement. It passes the guard like any
/// other.
interface Evaluator {
  Result rowsOf(String query, int mostRows) throws IOException, InterruptedException;
}
