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
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/// A running HTTP server: MCP, the files that callers export, and a datasets project's REST API.
public final class HttpDoor implements AutoCloseable {
  public static final String ADMIN_PATH = "/admin/mcp";

  private static final Set<String> EVERY_ADDRESS = Set.of("0.0.0.0", "[::]");
  private static final int ACCEPT_QUEUE = 1024;

  /// Room for SQL in a query string.
  private static final int MOST_HEADER_BYTES = 64 << 10;

  private final Collection<McpService> services;
  private final CallThreads restThreads = new CallThreads();
  private final GracefulHandler running = new GracefulHandler();
  private final Duration drain;
  private final Server server;
  private final URI endpoint;
  private final Optional<URI> docs;
  private final boolean isLocal;

  /// What is served.
  ///
  /// @param services by their paths, of which one is `/mcp`
  /// @param endpoints made once the server's address is known
  public record Served(
      Map<String, McpService> services,
      Exports exports,
      Optional<ServedProject> project,
      Function<Endpoint.Server, List<Endpoint>> endpoints) {}

  /// Serves MCP for users, and their exports.
  public HttpDoor(Settings settings, McpService service, SignIn.Tokens tokens, Exports exports) {
    this(
        settings,
        tokens,
        new Served(Map.of(HttpTransport.PATH, service), exports, Optional.empty(), _ -> List.of()));
  }

  /// Starts serving. Refuses an address or port on which it cannot listen.
  public HttpDoor(Settings settings, SignIn.Tokens tokens, Served served) {
    services = served.services().values();
    QueuedThreadPool threads = new QueuedThreadPool();
    threads.setName("http");
    // A request's thread only waits for its call, so there is no need to ration them.
    threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server = new Server(threads);

    String host = settings.get(HttpSettings.HOST);
    InetAddress address = resolve(host);
    isLocal = address.isLoopbackAddress();
    Duration patience = settings.get(HttpSettings.CLIENT_TIMEOUT);
    int port = listen(address, settings.get(HttpSettings.PORT), patience);
    URI base = address(settings, port);
    endpoint = base.resolve(HttpTransport.PATH);
    docs = served.project().map(project -> base.resolve(project.path() + DocsPage.PATH));
    served.exports().serveAt(base);

    SignIn signIn = new SignIn(tokens, base);
    SessionCookie cookie = new SessionCookie("weir_session", base);
    Optional<RestApi> rest =
        served.project().map(project -> new RestApi(project, signIn, cookie, restThreads));
    int formBytes = RequestFields.MOST_FORM_BYTES;
    ServletContextHandler context = new ServletContextHandler();
    context.setMaxFormContentSize(formBytes);
    context
        .addServlet(
            new Routes(
                new SiteGuard(settings, base, port),
                signIn,
                served,
                rest,
                served.endpoints().apply(new Endpoint.Server(base, signIn, restThreads))),
            "/*")
        .getRegistration()
        .setMultipartConfig(new MultipartConfigElement("", formBytes, formBytes, formBytes));
    running.setHandler(new SlowBodies(context, patience));
    SlowHeaders slowHeaders = new SlowHeaders(running, patience);
    server.setHandler(slowHeaders);
    connector().addEventListener(slowHeaders);
    server.addBean(new NetworkConnectionLimit(settings.get(HttpSettings.CONNECTIONS), server));
    drain = settings.get(HttpSettings.DRAIN);
    server.setErrorHandler(new PlainErrors());
    LifeCycle.start(server);
  }

  /// How clients reach a server with these settings that listens on this port.
  public static URI address(Settings settings, int port) {
    String host = settings.get(HttpSettings.HOST);
    return settings
        .get(HttpSettings.PUBLIC_URL)
        .orElse(
            URI.create(
                "http://" + (EVERY_ADDRESS.contains(host) ? "localhost" : host) + ":" + port));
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
  private int listen(InetAddress address, int port, Duration idleTimeout) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(MOST_HEADER_BYTES);
    // Iceberg's clients encode a namespace's separator, and any slash or percent sign in a name.
    // Routes go by the path as it was sent, so these cannot lead to another.
    http.setUriCompliance(
        UriCompliance.DEFAULT.with(
            "iceberg",
            UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS,
            UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
            UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING));
    ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
    connector.setHost(address.getHostAddress());
    connector.setPort(port);
    connector.setIdleTimeout(idleTimeout.toMillis());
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
    return connector().getLocalPort();
  }

  private ServerConnector connector() {
    return (ServerConnector) server.getConnectors()[0];
  }

  /// Whether only this machine can connect.
  public boolean isLocal() {
    return isLocal;
  }

  /// Serves until this thread is interrupted.
  public void await() throws InterruptedException {
    server.join();
  }

  /// Answers 503 from now on, so that a load balancer turns elsewhere, and waits for the requests
  /// that are running.
  public void drain() throws InterruptedException {
    try {
      running.shutdown().get(drain.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // Closing cancels them.
    }
  }

  @Override
  public void close() {
    try {
      for (McpService service : services) {
        service.stopCalls();
      }
      restThreads.stop();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      LifeCycle.stop(server);
    }
  }
}
