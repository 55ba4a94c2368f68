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
  /// A shorter answer is always sent, as it may be the only word of a change that was made.
  private static final int LONG_ANSWER = 1 << 20;

  private final WatchedCall call;
  private final Backlog.Share unread;
  private final Era era;
  private volatile boolean isWithdrawn;

  Exchange(WatchedCall call, Era era, Backlog.Share unread) {
    this.unread = unread;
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
      return counted(call.run(work, progress));
    } catch (Refusal refusal) {
      return Outcome.Refused.by(refusal);
    }
  }

  private Outcome counted(Outcome outcome) {
    int length =
        switch (outcome) {
          case Outcome.Answer(String json) -> json.length();
          case Outcome.Abridged(String json, Object _) -> json.length();
          case Outcome.Refused _ -> 0;
        };
    if (length >= LONG_ANSWER) {
      unread.requireRoom();
    }
    unread.add(length);
    return outcome;
  }

  /// The reply has been sent, or never will be.
  void end() {
    unread.close();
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
