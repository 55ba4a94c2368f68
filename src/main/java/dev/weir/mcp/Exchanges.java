package dev.weir.mcp;

import dev.weir.tool.Call;
import dev.weir.tool.CallThreads;
import dev.weir.tool.Caller;
import io.modelcontextprotocol.modern.McpStdio;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/// The requests that await their replies, and the threads on which their calls run.
final class Exchanges {
  private record Key(String caller, Object requestId) {
    static Key of(Caller caller, Object requestId) {
      return new Key(caller.id(), McpStdio.idKey(requestId));
    }
  }

  private final Map<Key, List<Exchange>> open = new HashMap<>();
  private final CallThreads threads = new CallThreads();
  private final Backlog backlog = new Backlog();

  Backlog backlog() {
    return backlog;
  }

  synchronized Exchange open(Call call, Object requestId, Era era, BooleanSupplier hasHungUp) {
    Exchange exchange =
        new Exchange(
            threads.prepare(call.caller(), call.headers(), hasHungUp),
            era,
            backlog.open(call.caller()));
    open.computeIfAbsent(Key.of(call.caller(), requestId), _ -> new ArrayList<>()).add(exchange);
    return exchange;
  }

  synchronized void close(Exchange exchange, Object requestId) {
    exchange.end();
    open.computeIfPresent(
        Key.of(exchange.caller(), requestId),
        (_, namesakes) -> namesakes.remove(exchange) && namesakes.isEmpty() ? null : namesakes);
  }

  /// One user's agents all count their requests from 1, so an id that two of them are using cancels
  /// neither call. Guests cannot be told apart, so they cancel only by hanging up.
  synchronized void withdraw(Caller caller, Object requestId) {
    List<Exchange> named = open.getOrDefault(Key.of(caller, requestId), List.of());
    if (named.size() == 1 && !caller.equals(Caller.GUEST)) {
      named.getFirst().withdraw();
    }
  }

  /// Stops every call, and gives them a moment to clear up after themselves.
  void stopAll() throws InterruptedException {
    synchronized (this) {
      open.values().forEach(namesakes -> namesakes.forEach(Exchange::stop));
    }
    threads.stop();
  }
}
