package dev.weir.http;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;

/// Notices that a client has closed its connection. Jetty would only when the reply is written.
public final class HangUps {
  private HangUps() {}

  /// To be asked once the request's body has been read. A connection that is asked about does not
  /// count as idle, as Jetty fails a reply that is being written when the idle time-out comes
  /// round.
  public static BooleanSupplier of(HttpServletRequest request) {
    EndPoint connection =
        ServletContextRequest.getServletContextRequest(request)
            .getConnectionMetaData()
            .getConnection()
            .getEndPoint();
    return () -> {
      if (connection instanceof IdleTimeout timeout) {
        timeout.notIdle();
      }
      return connection.getTransport() instanceof SocketChannel channel && hasEnded(channel);
    };
  }

  /// A socket that is readable with nothing to read has ended. Reading it to find out could take
  /// bytes from the next request.
  private static boolean hasEnded(SocketChannel channel) {
    try (Selector selector = Selector.open()) {
      channel.register(selector, SelectionKey.OP_READ);
      return selector.selectNow() > 0 && channel.socket().getInputStream().available() == 0;
    } catch (IOException _) {
      return !channel.isOpen();
    }
  }
}
