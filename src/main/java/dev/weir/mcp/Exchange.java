package dev.weir.mcp;

import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Outcome;
import dev.weir.tool.Refusal;
import dev.weir.tool.WatchedCall;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/// One request, from its arrival to its reply.
final class Exchange {
  private final WatchedCall call;
  private final Era era;
  private volatile boolean isWithdrawn;

  Exchange(WatchedCall call, Era era) {
    this.call = call;
    this.era = era;
  }

  Caller caller() {
    return call.caller();
  }

  Era era() {
    return era;
  }

  /// Runs the call to its end. `progress` is given strictly rising percentages, on this thread.
  Outcome run(Function<Call, Outcome> work, DoubleConsumer progress) {
    try {
      return call.run(work, progress);
    } catch (Refusal cancelled) {
      return Outcome.Refused.by(cancelled);
    }
  }

  void stop() {
    call.stop();
  }

  /// Stops the call because the client wants no reply.
  void withdraw() {
    isWithdrawn = true;
    stop();
  }

  boolean isWithdrawn() {
    return isWithdrawn;
  }
}
