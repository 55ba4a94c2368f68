package dev.weir.http;

import java.time.Duration;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.NanoTime;
import org.jspecify.annotations.Nullable;

/// Answers 408 to a request whose body does not arrive in time. The connection's idle time-out
/// never ends a trickle, and Jetty's minimum rate would end a sound request for one early pause.
final class SlowBodies extends Handler.Wrapper {
  private final Duration limit;

  SlowBodies(Handler next, Duration limit) {
    super(next);
    this.limit = limit;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    return super.handle(new Timed(request), response, callback);
  }

  private final class Timed extends Request.Wrapper {
    Timed(Request request) {
      super(request);
    }

    /// What has arrived is always read, as the delay may have been the server's. An idle time-out
    /// is the one failure that is not the last chunk.
    @Override
    public Content.@Nullable Chunk read() {
      Content.Chunk chunk = super.read();
      boolean isLate =
          chunk == null
              ? NanoTime.since(getHeadersNanoTime()) > limit.toNanos()
              : Content.Chunk.isFailure(chunk, false);
      return isLate
          ? Content.Chunk.from(
              new HttpException.RuntimeException(
                  HttpStatus.REQUEST_TIMEOUT_408,
                  "The request's body did not arrive within " + limit.toSeconds() + " s."))
          : chunk;
    }
  }
}
