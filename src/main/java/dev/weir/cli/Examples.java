package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/// Ends each command's help with its lines of `examples.txt`, whose first paragraph is for `weir`
/// itself.
final class Examples {
  private Examples() {}

  static void addTo(CommandLine line) {
    line.getHelpSectionMap()
        .put(UsageMessageSpec.SECTION_KEY_FOOTER_HEADING, help -> section(help.commandSpec()));
    line.getSubcommands().values().forEach(Examples::addTo);
  }

  private static String section(CommandSpec command) {
    List<String> lines = of(command);
    return lines.isEmpty() ? "" : "\nExamples:\n" + String.join("\n", lines).indent(2);
  }

  private static List<String> of(CommandSpec command) {
    try {
      List<String> lines =
          Resources.readLines(Resources.getResource(Examples.class, "examples.txt"), UTF_8);
      int end = lines.indexOf("");
      return command.parent() == null
          ? lines.subList(0, end)
          : lines.stream()
              .skip(end)
              .filter(line -> (line + " ").contains(command.qualifiedName() + " "))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
