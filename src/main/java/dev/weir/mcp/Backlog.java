package dev.weir.mcp;

import com.google.common.util.concurrent.AtomicLongMap;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;

/// Counts the memory that each caller's open requests and unread answers take. Without a bound, one
/// client that sends and never reads would fill the heap of all.
final class Backlog {
  private static final long MOST_BYTES = 128L << 20;

  private final AtomicLongMap<String> bytesByCaller = AtomicLongMap.create();

  /// What one request holds, until it is closed.
  final class Share implements AutoCloseable {
    private final String caller;
    private long bytes;

    private Share(Caller caller) {
      this.caller = caller.id();
    }

    /// Refuses if the caller's other requests have used up the room.
    void requireRoom() {
      if (bytesByCaller.get(caller) - bytes >= MOST_BYTES) {
        throw Refusal.of(
                CommonCode.BUSY,
                "Your open requests and unread answers already take %d MB.",
                MOST_BYTES >> 20)
            .next("Read the replies that are waiting, then try again.");
      }
    }

    void add(long more) {
      bytes += more;
      bytesByCaller.addAndGet(caller, more);
    }

    @Override
    public void close() {
      add(-bytes);
      bytesByCaller.removeIfZero(caller);
    }
  }

  Share open(Caller caller) {
    return new Share(caller);
  }
}
