package dev.weir.http;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.CyclicTimeout;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/// Closes a connection that goes too long without a whole set of headers. Jetty has only an idle
/// time-out, which each byte of a trickle puts off.
final class SlowHeaders extends Handler.Wrapper implements Connection.Listener {
  private final Map<Connection, Deadline> deadlines = new ConcurrentHashMap<>();
  private final Duration limit;

  /// A client may idle for `patience`, and then take as long again over its headers.
  SlowHeaders(Handler next, Duration patience) {
    super(next);
    limit = patience.multipliedBy(2);
  }

  @Override
  public void onOpened(Connection connection) {
    deadlines.computeIfAbsent(connection, Deadline::new).start();
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    Deadline deadline = deadlines.get(request.getConnectionMetaData().getConnection());
    if (deadline != null) {
      deadline.cancel();
      Request.addCompletionListener(request, _ -> deadline.start());
    }
    return super.handle(request, response, callback);
  }

  @Override
  public void onClosed(Connection connection) {
    Deadline deadline = deadlines.remove(connection);
    if (deadline != null) {
      deadline.destroy();
    }
  }

  private final class Deadline extends CyclicTimeout {
    private final Connection connection;

    Deadline(Connection connection) {
      super(getServer().getScheduler());
      this.connection = connection;
    }

    void start() {
      if (connection.getEndPoint().isOpen()) {
        schedule(limit.toMillis(), TimeUnit.MILLISECONDS);
      }
    }

    @Override
    public void onTimeoutExpired() {
      connection.getEndPoint().close();
    }
  }
}
