package dev.weir.http;

import dev.weir.config.Settings;
import dev.weir.mcp.HttpTransport;
import dev.weir.mcp.McpService;
import dev.weir.scratch.Exports;
import dev.weir.tool.CallThreads;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import jakarta.servlet.MultipartConfigElement;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/// A running HTTP server: MCP, the files that callers export, and a datasets project's REST API.
public final class HttpDoor implements AutoCloseable {
  private static final int ACCEPT_QUEUE = 1024;

  /// Room for SQL in a query string.
  private static final int MOST_HEADER_BYTES = 64 << 10;

  private final McpService service;
  private final CallThreads restThreads = new CallThreads();
  private final Server server;
  private final URI endpoint;
  private final Optional<URI> docs;
  private final boolean isLocal;

  /// Serves no datasets project.
  public HttpDoor(Settings settings, McpService service, SignIn.Tokens tokens, Exports exports) {
    this(settings, service, tokens, exports, Optional.empty());
  }

  /// Starts serving. Refuses an address or port on which it cannot listen.
  public HttpDoor(
      Settings settings,
      McpService service,
      SignIn.Tokens tokens,
      Exports exports,
      Optional<ServedProject> project) {
    this.service = service;
    QueuedThreadPool threads = new QueuedThreadPool();
    threads.setName("http");
    // A request's thread only waits for its call, so there is no need to ration them.
    threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server = new Server(threads);

    String host = settings.get(HttpSettings.HOST);
    InetAddress address = resolve(host);
    isLocal = address.isLoopbackAddress();
    int port = listen(address, settings.get(HttpSettings.PORT));
    URI base =
        settings
            .get(HttpSettings.PUBLIC_URL)
            .orElse(
                URI.create(
                    "http://" + (address.isAnyLocalAddress() ? "localhost" : host) + ":" + port));
    endpoint = base.resolve(HttpTransport.PATH);
    docs = project.map(served -> base.resolve(served.path() + DocsPage.PATH));
    exports.serveAt(base);

    SignIn signIn = new SignIn(tokens, base);
    SessionCookie cookie = new SessionCookie(base.getScheme().equals("https"));
    Optional<RestApi> rest =
        project.map(served -> new RestApi(served, signIn, cookie, restThreads));
    int formBytes = RequestFields.MOST_FORM_BYTES;
    ServletContextHandler context = new ServletContextHandler();
    context.setMaxFormContentSize(formBytes);
    context
        .addServlet(
            new Routes(
                new SiteGuard(settings, base, port),
                signIn,
                new HttpTransport(service),
                exports,
                rest),
            "/*")
        .getRegistration()
        .setMultipartConfig(new MultipartConfigElement("", formBytes, formBytes, formBytes));
    server.setHandler(context);
    server.setErrorHandler(new PlainErrors());
    LifeCycle.start(server);
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getAllByName(host)[0];
    } catch (UnknownHostException _) {
      throw Refusal.of(CommonCode.INVALID_SETTING, "No address is known for the host '%s'.", host)
          .next("Give --host an address of this machine, or 0.0.0.0 for all of them.");
    }
  }

  /// Returns the port, which is the system's choice when `port` is 0.
  private int listen(InetAddress address, int port) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(MOST_HEADER_BYTES);
    ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
    connector.setHost(address.getHostAddress());
    connector.setPort(port);
    connector.setAcceptQueueSize(ACCEPT_QUEUE);
    try {
      connector.open();
    } catch (IOException e) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "Cannot listen on port %d of %s: %s.",
              port,
              address.getHostAddress(),
              Objects.requireNonNullElse(e.getCause(), e).getMessage())
          .next(
              "Stop what is using the port, or choose another with --port (or another address with"
                  + " --host).");
    }
    server.addConnector(connector);
    return connector.getLocalPort();
  }

  /// The URL that clients are given.
  public URI endpoint() {
    return endpoint;
  }

  /// Where people read about the REST API, if there is one.
  public Optional<URI> docs() {
    return docs;
  }

  /// The port on which it listens, which a public URL may hide.
  public int port() {
    return ((ServerConnector) server.getConnectors()[0]).getLocalPort();
  }

  /// Whether only this machine can connect.
  public boolean isLocal() {
    return isLocal;
  }

  /// Serves until this thread is interrupted.
  public void await() throws InterruptedException {
    server.join();
  }

  @Override
  public void close() {
    try {
      service.stopCalls();
      restThreads.stop();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      LifeCycle.stop(server);
    }
  }
}
