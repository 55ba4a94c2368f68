package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpHttp.Headers;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.ObjectWriter;

/// Streamable HTTP without sessions. The reply is plain JSON, or an event stream for a call that
/// has a progress token.
///
/// The SDK's servlet holds each reply whole, as text. Here a reply goes to the connection as it is
/// written, which is what lets a dataset of any size through.
public final class HttpTransport {
  public static final String PATH = "/mcp";

  private static final Logger LOG = LoggerFactory.getLogger(HttpTransport.class);
  private static final Pattern JSON_TYPE =
      Pattern.compile("application/json\\s*(;.*)?", Pattern.CASE_INSENSITIVE);
  private static final ObjectWriter EVENT_WRITER =
      Json.MAPPER.writer().without(StreamWriteFeature.AUTO_CLOSE_TARGET);

  private static final int MOST_DISCARDED_BYTES = 16 << 20;
  private static final int BLOCK_BYTES = 32 << 10;
  private static final int TOO_MANY_REQUESTS = 429;

  /// A body is held as bytes, as a message and as arguments.
  private static final int COPIES_OF_BODY = 3;

  private final McpService service;

  public HttpTransport(McpService service) {
    this.service = service;
  }

  /// Answers a POST whose `Host`, `Origin` and credentials have been checked.
  public void serve(
      Call call,
      HttpServletRequest request,
      HttpServletResponse response,
      BooleanSupplier hasHungUp)
      throws IOException {
    try (Backlog.Share share = service.exchanges().backlog().open(call.caller())) {
      byte[] body;
      try {
        body = read(request.getInputStream(), share);
      } catch (Refusal refusal) {
        discardBody(request);
        response.sendError(
            refusal.code() == CommonCode.BUSY
                ? TOO_MANY_REQUESTS
                : HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE,
            refusal.getMessage());
        return;
      }
      serve(call, body, request, response, hasHungUp);
    }
  }

  /// Reads on in a body that is refused. A client that is cut off while it sends sees a broken
  /// pipe, and never the reason.
  public static void discardBody(HttpServletRequest request) {
    try {
      long _ = request.getInputStream().skip(MOST_DISCARDED_BYTES);
    } catch (IOException e) {
      LOG.debug("The client has stopped sending", e);
    }
  }

  /// Each block is counted before it is read, so a request that stalls takes room too.
  private static byte[] read(InputStream input, Backlog.Share share) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] block;
    do {
      share.requireRoom();
      share.add(COPIES_OF_BODY * BLOCK_BYTES);
      block = input.readNBytes(BLOCK_BYTES);
      body.write(block);
      if (body.size() > McpService.MOST_MESSAGE_BYTES) {
        throw Refusal.of(CommonCode.TOO_LARGE, McpService.TOO_LARGE);
      }
    } while (block.length == BLOCK_BYTES);
    return body.toByteArray();
  }

  private void serve(
      Call call,
      byte[] body,
      HttpServletRequest request,
      HttpServletResponse response,
      BooleanSupplier hasHungUp)
      throws IOException {
    if (!JSON_TYPE.matcher(Objects.requireNonNullElse(request.getContentType(), "")).matches()) {
      response.sendError(
          HttpServletResponse.SC_UNSUPPORTED_MEDIA_TYPE, "Send 'Content-Type: application/json'.");
      return;
    }
    JSONRPCMessage message;
    try {
      message = Messages.read(body);
    } catch (Messages.Malformed malformed) {
      sendError(response, malformed.reply());
      return;
    }
    Optional<JSONRPCResponse> unknownVersion = MirroredHeaders.unknownVersion(request, message);
    if (unknownVersion.isPresent()) {
      sendError(response, unknownVersion.get());
      return;
    }
    switch (message) {
      case JSONRPCRequest asked -> answer(call, asked, request, response, hasHungUp);
      case JSONRPCNotification notification -> {
        service.notice(call.caller(), notification);
        response.setStatus(HttpServletResponse.SC_ACCEPTED);
      }
      default ->
          refuse(
              response,
              null,
              ErrorCodes.INVALID_REQUEST,
              "Weir asks nothing, so it takes no responses.");
    }
  }

  private void answer(
      Call call,
      JSONRPCRequest asked,
      HttpServletRequest request,
      HttpServletResponse response,
      BooleanSupplier hasHungUp)
      throws IOException {
    Era era = Era.of(asked.params(), request.getHeader(Headers.MCP_PROTOCOL_VERSION));
    Optional<String> wrong =
        era == Era.STATELESS ? MirroredHeaders.firstWrong(request, asked) : Optional.empty();
    if (wrong.isPresent()) {
      refuse(
          response,
          asked.id(),
          ErrorCodes.HEADER_MISMATCH,
          "Send the header %s once, with the value that the body has.".formatted(wrong.get()));
      return;
    }
    Exchange exchange = service.exchanges().open(call, asked.id(), era, hasHungUp);
    try {
      switch (service.handle(McpService.context(exchange), asked).block()) {
        case McpTransportResponse.Result result -> send(response, result.response());
        case McpTransportResponse.Error error -> sendError(response, error.response());
        case McpTransportResponse.Streaming stream -> stream(response, stream.messages());
        case null, default -> throw new IllegalStateException("No reply to " + asked.method());
      }
    } finally {
      service.exchanges().close(exchange, asked.id());
    }
  }

  private static void refuse(
      HttpServletResponse response, @Nullable Object requestId, int code, String message)
      throws IOException {
    sendError(response, Messages.error(requestId, code, message));
  }

  private static void sendError(HttpServletResponse response, JSONRPCResponse error)
      throws IOException {
    response.setStatus(
        switch (error.error().code()) {
          case ErrorCodes.METHOD_NOT_FOUND -> HttpServletResponse.SC_NOT_FOUND;
          case ErrorCodes.INTERNAL_ERROR -> HttpServletResponse.SC_OK;
          default -> HttpServletResponse.SC_BAD_REQUEST;
        });
    send(response, error);
  }

  private static void send(HttpServletResponse response, JSONRPCResponse reply) throws IOException {
    response.setContentType("application/json");
    Json.send(reply, response.getOutputStream());
  }

  private static void stream(HttpServletResponse response, Flux<JSONRPCMessage> messages)
      throws IOException {
    response.setContentType("text/event-stream");
    response.setHeader("Cache-Control", "no-store, no-transform");
    response.setHeader("X-Accel-Buffering", "no");
    response.flushBuffer();
    OutputStream out = response.getOutputStream();
    try {
      messages.doOnNext(message -> sendEvent(out, message)).blockLast();
    } catch (UncheckedIOException | JacksonIOException e) {
      LOG.debug("The client has gone", e);
    }
  }

  private static void sendEvent(OutputStream out, JSONRPCMessage message) {
    try {
      out.write("event: message\ndata: ".getBytes(UTF_8));
      EVENT_WRITER.writeValue(out, message);
      out.write("\n\n".getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
