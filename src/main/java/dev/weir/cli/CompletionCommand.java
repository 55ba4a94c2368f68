package dev.weir.cli;

import dev.weir.wiring.Weir;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print the script that completes commands and flags in bash and zsh.")
final class CompletionCommand extends WeirCommand {
  @Override
  boolean needsWorkspace() {
    return false;
  }

  @Override
  void run(Weir weir) {
    out().print(AutoComplete.bash("weir", Main.commandLine()));
  }
}
