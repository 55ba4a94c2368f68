package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.Charset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import tools.jackson.databind.JsonNode;

/// Talks through pipes to a [StdioTransport] in this JVM.
final class StdioPeer extends Peer {
  private final OutputStream requests;
  private final CompletableFuture<Void> reading;

  StdioPeer(McpService service, Era era) throws IOException {
    super(era);
    Pipe in = Pipe.open();
    Pipe out = Pipe.open();
    requests = Channels.newOutputStream(in.sink());
    Thread.startVirtualThread(
        new FutureTask<Void>(
            () -> {
              try (OutputStream replies = Channels.newOutputStream(out.sink())) {
                new StdioTransport(service, Channels.newInputStream(in.source()), replies).serve();
              }
              return null;
            }));
    reading =
        CompletableFuture.runAsync(
            () ->
                new BufferedReader(Channels.newReader(out.source(), UTF_8))
                    .lines()
                    .map(Json.MAPPER::readTree)
                    .forEach(inbox::add),
            Thread::startVirtualThread);
  }

  @Override
  void sendRaw(String message, Charset encoding) throws IOException {
    requests.write((message + "\n").getBytes(encoding));
  }

  /// Ends the input, and returns all that the server had still to say.
  List<JsonNode> hangUp() throws IOException {
    close();
    return List.copyOf(inbox);
  }

  @Override
  public void close() throws IOException {
    requests.close();
    reading.join();
  }
}
