package dev.weir.access;

import dev.weir.tool.Caller;
import java.util.Optional;

/// What someone signed in with. It is judged anew each time, so it ends when its key, user or
/// account does.
@FunctionalInterface
public interface Credential {
  /// Empty once it has ended.
  Optional<Caller> holder() throws InterruptedException;
}
