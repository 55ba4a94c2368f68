package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.http.HttpDoor;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.CallThreads;
import dev.weir.tool.Caller;
import dev.weir.tool.Doc;
import dev.weir.tool.Doorkeeper;
import dev.weir.tool.Effect;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import dev.weir.tool.Toolset;
import dev.weir.tool.WatchedCall;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Clients that stall, flood or vanish, on bare sockets and pipes.
@Timeout(180)
class SlowClientsIT {
  private static final int NEVER = 3600;
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";
  private static final String HOLD = call("hold", "{}");

  record Size(@Doc("Of the answer.") int megabytes) {}

  record Nothing() {}

  @TempDir private Path folder;
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final Semaphore started = new Semaphore(0);
  private final Semaphore interrupted = new Semaphore(0);
  private final CountDownLatch finish = new CountDownLatch(1);
  private final McpService service =
      new McpService(
          new Toolbox(
              List.of(
                  probe("hold").handling(Nothing.class, (_, _) -> hold()),
                  probe("fill").handling(Size.class, (_, size) -> fill(size))),
              new Doorkeeper() {},
              Duration.ofSeconds(NEVER)),
          "1",
          "Probe away.");
  private int port;

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened.reversed()) {
      each.close();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBodyThatStallsOrTricklesIsGivenUpOn(boolean trickles) throws Exception {
    serve(1);
    Socket client = post("ana", 1_000_000, "{");
    client.setSoTimeout(100);

    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    while (!reply.toString(UTF_8).endsWith("1 s.\n")) {
      try {
        int next = client.getInputStream().read();
        assertThat(next).as("after '%s'", reply).isNotNegative();
        reply.write(next);
      } catch (SocketTimeoutException _) {
        client.getOutputStream().write((trickles ? " " : "").getBytes(UTF_8));
      }
    }

    assertThat(reply.toString(UTF_8)).startsWith("HTTP/1.1 408").contains("did not arrive");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void headersThatTrickleLoseTheirConnection(boolean followsARequest) throws Exception {
    serve(2);
    Socket client = connect();
    if (followsARequest) {
      client.getOutputStream().write(pingThatKeepsAlive().getBytes(UTF_8));
      assertThat(status(client)).isEqualTo(200);
    }

    client.getOutputStream().write("GET /health HTTP/1.1\r\nEndless: ".getBytes(UTF_8));

    trickleUntilClosed(client);
  }

  @Test
  void connectionsPastTheLimitWaitForOneToEnd() throws Exception {
    serve(Map.of("client_connections", "2", "client_timeout_seconds", "" + NEVER));
    Socket first = post("ana", HOLD);
    Socket _ = post("ana", HOLD);
    started.acquire(2);

    Socket third = post("ben", PING);
    third.setSoTimeout(500);
    assertThatThrownBy(() -> status(third)).isInstanceOf(SocketTimeoutException.class);

    first.close();
    third.setSoTimeout(60_000);
    assertThat(status(third)).isEqualTo(200);
  }

  @Test
  void anIdleConnectionIsClosedButNotOneWhoseCallRuns() throws Exception {
    serve(2);
    Socket waiting = post("ana", HOLD);
    started.acquire();

    for (int idle = 0; idle < 3; idle++) {
      assertThat(connect().getInputStream().read()).isEqualTo(-1);
    }
    finish.countDown();

    assertThat(new String(waiting.getInputStream().readAllBytes(), UTF_8)).contains("finished");
  }

  @Test
  void unreadAnswersShutOutOnlyTheirCallerUntilItHangsUp() throws Exception {
    serve(NEVER);
    List<Socket> deaf = new ArrayList<>();
    for (int count = 0; count < 4; count++) {
      deaf.add(post("ana", call("fill", "{megabytes: 32}")));
      assertThat(status(deaf.getLast())).isEqualTo(200);
    }

    assertThat(status(post("ana", PING))).isEqualTo(429);
    assertThat(status(post("ben", PING))).isEqualTo(200);

    deaf.getFirst().close();
    awaitStatus("ana", 200);
  }

  @Test
  void anAnswerThatIsNeverReadIsDropped() throws Exception {
    serve(2);
    Socket deaf = post("ana", call("fill", "{megabytes: 32}"));
    assertThat(status(deaf)).isEqualTo(200);

    trickleUntilClosed(deaf);
  }

  @Test
  void halfSentBodiesShutOutOnlyTheirCallerUntilItHangsUp() throws Exception {
    serve(NEVER);
    List<Socket> stalled = new ArrayList<>();
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              stalled.add(post("ana", 2 << 20, " ".repeat(1 << 20)));
              return stalled.size() == 200 || status(post("ana", PING)) == 429;
            });

    // Each counts as 3 MB.
    assertThat(stalled).hasSizeBetween(40, 199);
    assertThat(status(post("ben", PING))).isEqualTo(200);

    for (Socket socket : stalled) {
      socket.close();
    }
    awaitStatus("ana", 200);
  }

  /// There are more of them than Jetty's pool has threads.
  @Test
  void requestsThatFollowOthersOnTheirConnectionsShutNobodyOut() throws Exception {
    serve(NEVER);
    String pair =
        pingThatKeepsAlive()
            + request("ana", PING.length(), "")
                .replace("\r\n\r\n", "\r\nExpect: 100-continue\r\n\r\n");
    for (int count = 0; count < 250; count++) {
      Socket client = connect();
      client.setSoTimeout(60_000);
      client.getOutputStream().write(pair.getBytes(UTF_8));
      assertThat(
              new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                  .lines()
                  .anyMatch(line -> line.endsWith("100 Continue")))
          .isTrue();
    }

    assertThat(status(post("ben", PING))).isEqualTo(200);
  }

  @Test
  void anEventStreamThatIsResetStopsItsCall() throws Exception {
    serve(NEVER);
    Socket client = post("ana", call("hold", "{}, _meta: {progressToken: 1}"));
    assertThat(status(client)).isEqualTo(200);
    started.acquire();

    client.setSoLinger(true, 0);
    client.close();

    interrupted.acquire();
  }

  /// A client may go between the look at its connection and the next event.
  @Test
  void progressThatCannotBeSentStopsTheCall() throws Exception {
    CallThreads threads = new CallThreads();
    opened.add(threads::stop);
    WatchedCall call = threads.prepare(Caller.OWNER, Map.of(), () -> false);
    FutureTask<Object> work = new FutureTask<>(this::hold);

    assertThatThrownBy(
            () ->
                call.run(
                    _ -> {
                      work.run();
                      return work;
                    },
                    _ -> {
                      started.acquireUninterruptibly();
                      throw new IllegalStateException("Broken pipe");
                    }))
        .hasMessage("Broken pipe");

    interrupted.acquire();
  }

  @Test
  void aCallerHasSoManyCallsOpenAndNoMore() throws Exception {
    StdioPeer peer = keep(new StdioPeer(service, Era.HANDSHAKE));
    for (int id = 0; id <= 1024; id++) {
      peer.send(id, "tools/call", "{name: 'hold'}");
    }

    assertThat(peer.next().toString()).contains("busy: You have 1,024 calls");
    finish.countDown();

    for (int count = 0; count < 1024; count++) {
      assertThat(peer.next().toString()).contains("finished");
    }
  }

  @Test
  void aStdioClientThatStopsReadingFillsItsRoomAndLaterGetsEveryReply() throws Exception {
    Pipe in = Pipe.open();
    Pipe out = Pipe.open();
    OutputStream requests = keep(Channels.newOutputStream(in.sink()));
    StdioTransport transport =
        new StdioTransport(
            service, Channels.newInputStream(in.source()), Channels.newOutputStream(out.sink()));
    Thread.startVirtualThread(
        new FutureTask<Void>(
            () -> {
              transport.serve();
              return null;
            }));
    BufferedReader replies =
        keep(
            new BufferedReader(
                new InputStreamReader(Channels.newInputStream(out.source()), UTF_8)));
    requests.write((call("fill", "{megabytes: 4}") + "\n").repeat(33).getBytes(UTF_8));
    Backlog.Share next = service.exchanges().backlog().open(Caller.OWNER);
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThatThrownBy(next::requireRoom).hasMessageContaining("128 MB"));

    assertThat(replies.lines().limit(33).filter(line -> !line.contains("unread answers")).count())
        .isGreaterThanOrEqualTo(32);
    await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(next::requireRoom);
  }

  private void serve(int clientTimeout) {
    serve(Map.of("client_timeout_seconds", "" + clientTimeout));
  }

  private void serve(Map<String, String> settings) {
    Map<String, String> onAnyPort = new HashMap<>(settings);
    onAnyPort.put("port", "0");
    TestWeir weir = keep(new TestWeir(folder, onAnyPort));
    port =
        keep(new HttpDoor(
                weir.weir().settings(),
                service,
                name -> Optional.of(new Caller.User(name, name)),
                weir.weir().exports()))
            .port();
  }

  private static Object fill(Size size) {
    return Map.of("text", "x".repeat(size.megabytes() << 20));
  }

  private Object hold() throws InterruptedException {
    started.release();
    try {
      finish.await();
      return Map.of("finished", true);
    } catch (InterruptedException e) {
      interrupted.release();
      throw e;
    }
  }

  private static Tool.Declaration probe(String name) {
    return Tool.named(name, Toolset.SCRATCH).describedAs("A probe.").thatOnly(Effect.READS);
  }

  private static String call(String tool, String arguments) {
    return Agent.json(
            "{jsonrpc: '2.0', id: 1, method: 'tools/call', params: {name: %s, arguments: "
                + arguments
                + "}}",
            tool)
        .toString();
  }

  private Socket connect() throws IOException {
    Socket socket = keep(new Socket());
    socket.setReceiveBufferSize(4096);
    socket.connect(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port));
    return socket;
  }

  private Socket post(String user, String body) throws IOException {
    return post(user, body.length(), body);
  }

  private Socket post(String user, int declaredLength, String sent) throws IOException {
    Socket socket = connect();
    socket.getOutputStream().write(request(user, declaredLength, sent).getBytes(UTF_8));
    return socket;
  }

  private static String request(String user, int declaredLength, String sent) {
    return "POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(user, declaredLength, sent);
  }

  private static String pingThatKeepsAlive() {
    return request("ana", PING.length(), PING)
        .replace("Connection: close", "Connection: keep-alive");
  }

  /// A write to a connection that the server has closed brings a reset, which fails the next.
  private static void trickleUntilClosed(Socket client) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> client.getOutputStream().write('x'))
                    .isInstanceOf(IOException.class));
  }

  private static int status(Socket socket) throws IOException {
    return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
  }

  private void awaitStatus(String user, int status) {
    await().atMost(Duration.ofMinutes(2)).until(() -> status(post(user, PING)) == status);
  }

  private <T extends AutoCloseable> T keep(T resource) {
    opened.add(resource);
    return resource;
  }
}
