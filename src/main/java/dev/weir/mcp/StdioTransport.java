package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpStdio;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;

/// Serves the workspace's owner, one JSON-RPC message to a line.
///
/// The SDK's transport leaves two things unanswered that this one answers: a line that is too long,
/// and the requests just before the end of the input, as when they are piped in.
public final class StdioTransport {
  private static final Logger LOG = LoggerFactory.getLogger(StdioTransport.class);

  /// How long calls may go on once the input has ended.
  private static final Duration LAST_ORDERS = Duration.ofMillis(750);

  private static final Duration TIME_TO_REPLY = Duration.ofSeconds(10);

  private final McpService service;
  private final InputStream input;
  private final OutputStream output;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final ExecutorService requests = Executors.newVirtualThreadPerTaskExecutor();

  public StdioTransport(McpService service, InputStream input, OutputStream output) {
    this.service = service;
    this.input = new BufferedInputStream(input);
    this.output = output;
  }

  /// Serves until the client closes either stream, or this thread is interrupted.
  public void serve() throws InterruptedException {
    // Reading a pipe cannot be interrupted, so a thread of its own does it.
    Thread.ofPlatform().name("stdin").daemon().start(this::readAll);
    try {
      ended.await();
      requests.shutdown();
      boolean _ = requests.awaitTermination(LAST_ORDERS.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      service.stopCalls();
    }
    boolean _ = requests.awaitTermination(TIME_TO_REPLY.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void readAll() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      for (int next = input.read(); next >= 0 && ended.getCount() > 0; next = input.read()) {
        if (next == '\n') {
          receive(line);
          line.reset();
        } else if (line.size() <= McpService.MOST_MESSAGE_BYTES) {
          line.write(next);
        }
      }
      receive(line);
    } catch (IOException | java.util.concurrent.RejectedExecutionException e) {
      LOG.debug("The client has gone", e);
    } finally {
      ended.countDown();
    }
  }

  private void receive(ByteArrayOutputStream line) {
    if (line.size() > McpService.MOST_MESSAGE_BYTES) {
      send(Messages.error(null, ErrorCodes.INVALID_REQUEST, McpService.TOO_LARGE));
    } else if (!line.toString(UTF_8).isBlank()) {
      try {
        switch (Messages.read(line.toByteArray())) {
          case JSONRPCRequest request -> accept(request);
          case JSONRPCNotification notification -> service.notice(Caller.OWNER, notification);
          default -> LOG.debug("Ignoring a response, as Weir asks nothing");
        }
      } catch (Messages.Malformed malformed) {
        send(malformed.reply());
      }
    }
  }

  /// The exchange opens before the next line is read, which may be the one that cancels it.
  private void accept(JSONRPCRequest request) {
    Exchange exchange =
        service
            .exchanges()
            .open(Call.by(Caller.OWNER), request.id(), Era.of(request.params(), null), () -> false);
    requests.execute(
        () -> {
          try {
            service
                .handle(McpService.context(exchange), request)
                .flatMapMany(StdioTransport::messages)
                .filter(_ -> !exchange.isWithdrawn())
                .doOnNext(this::send)
                .blockLast();
          } finally {
            service.exchanges().close(exchange, request.id());
          }
        });
  }

  private static Flux<JSONRPCMessage> messages(McpTransportResponse response) {
    return switch (response) {
      case McpTransportResponse.Result result -> Flux.just(result.response());
      case McpTransportResponse.Error error -> Flux.just(error.response());
      case McpTransportResponse.Streaming stream -> stream.messages();
      default -> throw new IllegalArgumentException("Unknown response " + response);
    };
  }

  private void send(JSONRPCMessage message) {
    try {
      byte[] line = McpStdio.encodeLine(McpService.MAPPER, message);
      synchronized (output) {
        output.write(line);
        output.flush();
      }
    } catch (IOException e) {
      LOG.debug("The client has gone", e);
      ended.countDown();
    }
  }
}
