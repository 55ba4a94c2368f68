package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A [Client]'s line to a server process.
final class StdioLink implements Client.Link {
  private final Process server;
  private final Map<Long, CompletableFuture<JsonNode>> awaited = new ConcurrentHashMap<>();
  private volatile boolean hasEnded;

  StdioLink(Process server) {
    this.server = server;
    Thread.ofPlatform().name("replies").daemon().start(this::readReplies);
  }

  @Override
  public JsonNode ask(ObjectNode request) throws IOException, InterruptedException {
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    awaited.put(request.path("id").asLong(), reply);
    if (hasEnded) {
      reply.completeExceptionally(new EOFException());
    }
    tell(request);
    try {
      return reply.get();
    } catch (ExecutionException e) {
      throw new IOException("The server ended without replying", e);
    }
  }

  @Override
  public synchronized void tell(ObjectNode message) throws IOException {
    OutputStream input = server.getOutputStream();
    input.write(Json.MAPPER.writeValueAsBytes(message));
    input.write('\n');
    input.flush();
  }

  private void readReplies() {
    try {
      server.inputReader(UTF_8).lines().map(Json.MAPPER::readTree).forEach(this::deliver);
    } finally {
      hasEnded = true;
      awaited.values().forEach(reply -> reply.completeExceptionally(new EOFException()));
    }
  }

  private void deliver(JsonNode message) {
    CompletableFuture<JsonNode> reply = awaited.remove(message.path("id").asLong(0));
    if (reply != null) {
      reply.complete(message);
    }
  }

  /// A server exits when its input ends.
  @Override
  public void close() throws IOException {
    server.getOutputStream().close();
    Process _ = server.onExit().join();
  }
}
