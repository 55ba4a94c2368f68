package dev.weir.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/// Stands before a server on loopback, notes what passes, and can cut it off.
public final class Relay implements AutoCloseable {
  /// What happens to requests.
  public enum Line {
    OPEN,
    CUT,
    SILENT
  }

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private final ByteArrayOutputStream answered = new ByteArrayOutputStream();
  private final int serverPort;
  private volatile Line line = Line.OPEN;
  private volatile BooleanSupplier isTimeToCut = () -> false;

  public Relay(URI server) throws IOException {
    serverPort = server.getPort();
    Thread.startVirtualThread(this::accept);
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  /// Also forgets what has passed so far.
  public void set(Line next) {
    isTimeToCut = () -> false;
    line = next;
    sent.reset();
    answered.reset();
  }

  /// Lets nothing more pass once the condition holds. So the server can have done what it was
  /// asked, while its reply is lost.
  public void cutOnce(BooleanSupplier condition) {
    isTimeToCut = condition;
  }

  public String sent() {
    return sent.toString(StandardCharsets.ISO_8859_1);
  }

  public String answered() {
    return answered.toString(StandardCharsets.ISO_8859_1);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        sockets.addAll(List.of(client, server));
        Thread.startVirtualThread(() -> pump(client, server, sent));
        Thread.startVirtualThread(() -> pump(server, client, answered));
      }
    } catch (IOException _) {
      // The relay was closed.
    }
  }

  private void pump(Socket from, Socket to, OutputStream log) {
    try (from;
        to) {
      byte[] buffer = new byte[1 << 16];
      InputStream in = from.getInputStream();
      for (int count = in.read(buffer); count >= 0 && line != Line.CUT; count = in.read(buffer)) {
        if (isTimeToCut.getAsBoolean()) {
          return;
        }
        log.write(buffer, 0, count);
        if (line == Line.OPEN) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    } catch (IOException _) {
      // One side hung up, and now the other knows.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
