package dev.weir.http;

import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.time.Duration;

/// What a REST route answers, unless it refuses.
sealed interface Reply {
  Reply NO_CONTENT = new NoContent();

  /// For routes at which Squirrels answers 200, with nothing to say.
  Reply DONE = new Body(Json.MAPPER.nullNode());

  record Body(Object json) implements Reply {}

  record NoContent() implements Reply {}

  record LoggedIn(Caller.User user, Object json, String token, Duration lifetime)
      implements Reply {}

  record LoggedOut() implements Reply {}
}
