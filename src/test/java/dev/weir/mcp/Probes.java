package dev.weir.mcp;

import static org.awaitility.Awaitility.await;

import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Doc;
import dev.weir.tool.Doorkeeper;
import dev.weir.tool.Effect;
import dev.weir.tool.Json;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import dev.weir.tool.Toolset;
import dev.weir.tool.TwoForms;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/// Tools with which a test steers a slow call from outside, and learns what became of it.
///
/// `hold` runs until `steer` finishes it. `await` returns once an event, such as "a started" or "a
/// interrupted", has happened.
public final class Probes {
  record Echo(@Doc("Any text.") String text, @Doc("Any value.") Optional<JsonNode> value) {}

  record Named(@Doc("The call's or the event's name.") String name) {}

  record Steer(
      @Doc("The call's name.") String name,
      @Doc("How far it is; 1 finishes it.") double fraction) {}

  /// Says whether it is being written to a stream of bytes, rather than copied.
  private static final class Witness extends JacksonSerializable.Base {
    @Override
    public void serialize(JsonGenerator json, SerializationContext context) {
      json.writeStartObject()
          .writeBooleanProperty("streamed", json.streamWriteOutputTarget() instanceof OutputStream)
          .writeEndObject();
    }

    @Override
    public void serializeWithType(
        JsonGenerator json, SerializationContext context, TypeSerializer types) {
      serialize(json, context);
    }
  }

  private final Map<String, CountDownLatch> events = new ConcurrentHashMap<>();
  private final Map<String, BlockingQueue<Double>> steps = new ConcurrentHashMap<>();

  /// Serves them on standard input and output.
  public static void main(String[] arguments) throws InterruptedException {
    new StdioTransport(new Probes().service(), System.in, new FileOutputStream(FileDescriptor.out))
        .serve();
  }

  public McpService service() {
    List<Tool> tools =
        List.of(
            tool(
                "echo",
                Echo.class,
                (call, echo) ->
                    Json.object()
                        .put("text", echo.text())
                        .put("caller", call.caller().name())
                        .set("value", echo.value().orElse(null))),
            tool("stream", Named.class, (_, named) -> new TwoForms(named, new Witness())),
            tool("hold", Named.class, this::hold),
            tool(
                "steer",
                Steer.class,
                (_, steer) -> Map.of("taken", steps(steer.name()).add(steer.fraction()))),
            tool(
                "await",
                Named.class,
                (_, event) -> {
                  await(event.name());
                  return event;
                }),
            tool(
                "crash",
                Named.class,
                (_, named) -> {
                  throw new IllegalStateException(named.name());
                }));
    return new McpService(
        new Toolbox(
            tools,
            new Doorkeeper() {
              @Override
              public Predicate<Tool> listedTo(Caller caller) {
                return tool -> caller.equals(Caller.OWNER) || !tool.name().equals("crash");
              }
            },
            Duration.ofMinutes(2)),
        "1.2.3",
        "Probe away.");
  }

  public void await(String event) throws InterruptedException {
    event(event).await();
  }

  public void steer(String name, double fraction) {
    steps(name).add(fraction);
  }

  private Named hold(Call call, Named request) throws InterruptedException {
    String name = request.name();
    event(name + " started").countDown();
    try {
      for (double step = steps(name).take(); step < 1; step = steps(name).take()) {
        call.progress().report(step);
      }
      return request;
    } catch (InterruptedException e) {
      event(name + " interrupted").countDown();
      throw e;
    }
  }

  private CountDownLatch event(String name) {
    return events.computeIfAbsent(name, _ -> new CountDownLatch(1));
  }

  private BlockingQueue<Double> steps(String name) {
    return steps.computeIfAbsent(name, _ -> new LinkedBlockingQueue<>());
  }

  private static <R extends Record> Tool tool(
      String name, Class<R> request, Tool.Handler<R> handler) {
    return Tool.named(name, Toolset.SCRATCH)
        .describedAs("A probe.")
        .thatOnly(Effect.READS)
        .handling(request, handler);
  }
}
