package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.tool.Json;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// The standard output of a command that lists or reports: for people, or with `--json` for
/// programs.
final class Output {
  @Option(names = "--json", description = "Print one JSON object a line.")
  boolean isJson;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  /// Prints one thing, as `fact` or in `words`, which end with a line break.
  void report(Object fact, String words) {
    out().print(isJson ? Json.MAPPER.writeValueAsString(fact) + "\n" : words);
    out().flush();
  }

  /// Prints a line that is only for people.
  void remark(String line) {
    if (!isJson) {
      out().println(TextTable.printable(line));
    }
  }

  <T> void table(List<T> items, List<String> headings, Function<T, List<String>> cells) {
    if (isJson) {
      items.forEach(item -> report(item, ""));
    } else {
      out().print(TextTable.of(headings, items.stream().map(cells).toList()));
    }
  }

  private PrintWriter out() {
    return requireNonNull(command).commandLine().getOut();
  }
}
