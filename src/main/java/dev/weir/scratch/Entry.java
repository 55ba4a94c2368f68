package dev.weir.scratch;

import dev.weir.engine.Guard;
import dev.weir.store.Ids;
import dev.weir.table.Table;
import java.util.concurrent.atomic.AtomicLong;

/// A named thing in one caller's space.
///
/// @param serial unique in the process, so that a worker never mistakes a replaced thing for the
///   new one
/// @param version the same in every replica that has a copy
record Entry(long serial, String version, Name name, Content content, Origin origin) {
  private static final String PROCESS = Ids.next("item");
  private static final AtomicLong SERIALS = new AtomicLong();

  /// Tables and views share one set of names, and variables have their own. Letter case does not
  /// count.
  record Name(String spelling, boolean isVariable) {
    static Name table(String spelling) {
      return new Name(spelling, false);
    }

    static Name variable(String spelling) {
      return new Name(spelling, true);
    }

    Name folded() {
      return new Name(Guard.fold(spelling), isVariable);
    }
  }

  static Entry of(Name name, Content content, Origin origin) {
    long serial = SERIALS.incrementAndGet();
    return new Entry(serial, PROCESS + "-" + serial, name, content, origin);
  }

  static Entry copy(String version, Name name, Content content, Origin origin) {
    return new Entry(SERIALS.incrementAndGet(), version, name, content, origin);
  }

  long memory() {
    return content instanceof Content.Held(Table table) ? table.bytes() : 0;
  }

  long disk() {
    return content instanceof Content.Stored stored ? stored.bytes() : 0;
  }
}
