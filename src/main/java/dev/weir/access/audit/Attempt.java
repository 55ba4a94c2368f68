package dev.weir.access.audit;

import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;

/// Times a command or a request that is no tool call, and notes how it ends, for the [Audit].
public final class Attempt {
  @FunctionalInterface
  public interface Work<T, E extends Exception> {
    T run() throws IOException, E;
  }

  private final String door;
  private final String action;
  private final long start = System.nanoTime();
  private String outcome = CommonCode.INTERNAL.label();

  public Attempt(String door, String action) {
    this.door = door;
    this.action = action;
  }

  public <T, E extends Exception> T run(Work<T, E> work) throws IOException, E {
    try {
      T result = work.run();
      outcome = AuditRecord.OK;
      return result;
    } catch (Refusal refusal) {
      outcome = refusal.code().label();
      throw refusal;
    }
  }

  public Audit.Ended ended(Caller caller, Map<String, String> objects, OptionalLong rows) {
    return new Audit.Ended(
        caller, door, action, objects, outcome, rows, Duration.ofNanos(System.nanoTime() - start));
  }
}
