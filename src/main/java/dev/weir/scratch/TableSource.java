package dev.weir.scratch;

import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/// A table function that the server answers before a statement runs, such as `read_geo`. The worker
/// only ever sees the rows, as a scratch table.
public record TableSource(String name, Reader reader) {
  /// The values of a call's arguments. Names are in lower case.
  public record Arguments(List<Value> positional, Map<String, Value> named) {}

  /// Called outside any slot, so it may take one.
  @FunctionalInterface
  public interface Reader {
    Table read(Call call, Arguments arguments, Consumer<String> warn)
        throws IOException, InterruptedException;
  }
}
