package dev.weir.semantic.sql;

import dev.weir.engine.Result;
import dev.weir.engine.Sql;
import dev.weir.scratch.Origin;
import dev.weir.scratch.Scratch;
import dev.weir.tool.Call;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A plan's first rows.
///
/// @param shown the query for the agent to read
public record Ran(Result result, Keeper keeper, Supplier<Sql> shown, List<String> warnings) {
  /// Gives a handle to all the plan's rows.
  @FunctionalInterface
  public interface Keeper {
    String keep(Scratch scratch, Call call, Origin origin) throws IOException, InterruptedException;
  }

  public Ran warning(List<String> more) {
    return new Ran(result, keeper, shown, Stream.concat(warnings.stream(), more.stream()).toList());
  }
}
