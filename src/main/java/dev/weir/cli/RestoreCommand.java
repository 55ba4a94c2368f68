package dev.weir.cli;

import dev.weir.lakehouse.upkeep.PackingList;
import dev.weir.lakehouse.upkeep.Restore;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = "Make a workspace from a backup, in a folder that has no state yet.")
final class RestoreCommand extends WeirCommand {
  @Parameters(paramLabel = "FILE", description = "What 'weir backup' wrote.")
  Path file = Path.of("");

  /// The record of a failure would be state, and stand in the way of the next attempt.
  private Map<String, String> restored = Map.of();

  @Override
  Map<String, String> changes() {
    return restored;
  }

  @Override
  boolean needsWorkspace() {
    return false;
  }

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    BackupCommand.requireEmbedded(weir);
    PackingList contents = new Restore(weir.workspace(), weir.lakehouse()).from(file);
    restored = Map.of("file", file.toString());
    out()
        .println(
            TextTable.printable(
                "Restored %s in %s, as of %s."
                    .formatted(
                        BackupCommand.describe(contents),
                        weir.workspace().root(),
                        contents.madeAt())));
    contents.notes().forEach(note -> out().println(TextTable.printable(note)));
    out().println("Keys and shares that were revoked since then work again.");
  }
}
