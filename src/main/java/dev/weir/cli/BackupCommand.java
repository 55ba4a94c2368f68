package dev.weir.cli;

import dev.weir.config.Sizes;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.upkeep.Backup;
import dev.weir.lakehouse.upkeep.PackingList;
import dev.weir.store.Store;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = {
      "Save the control database, the local tables and weir.yml in one file.",
      "Servers and writers may go on meanwhile."
    })
final class BackupCommand extends WeirCommand {
  @Parameters(paramLabel = "FILE", description = "A new file.")
  Path file = Path.of("");

  /// It changes nothing, but takes a copy of everything.
  private Map<String, String> taken = Map.of();

  @Override
  Map<String, String> changes() {
    return taken;
  }

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    requireEmbedded(weir);
    if (!weir.store().exists()) {
      throw Refusal.of(CommonCode.NOT_FOUND, "Nothing is stored in %s.", weir.workspace().root())
          .next("Name the workspace with -w.");
    }
    try (TempFolder aside = new TempFolder(weir.workspace().state())) {
      PackingList saved =
          new Backup(weir.workspace(), weir.lakehouse(), weir.store(), aside).write(file);
      taken = Map.of("file", file.toString());
      out().println(TextTable.printable("Saved %s in %s.".formatted(describe(saved), file)));
      saved.notes().forEach(note -> out().println(TextTable.printable(note)));
      out()
          .println(
              "Left out: caches, builds, dropped tables, and all files outside .weir but"
                  + " weir.yml.");
    }
  }

  static void requireEmbedded(Weir weir) {
    if (weir.settings().get(Store.SERVER).isPresent()) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "With control_database set, the control data is in PostgreSQL.")
          .next("Use pg_dump and pg_restore for it, and copy the tables' files after the dump.");
    }
  }

  static String describe(PackingList contents) {
    return "%s (%s)"
        .formatted(Loading.count(contents.files().size(), "file"), Sizes.of(contents.bytes()));
  }
}
