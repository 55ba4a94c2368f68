package dev.weir.cli;

import dev.weir.config.Workspace;
import dev.weir.semantic.draft.Draft;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "draft", description = "Print a starter semantic model of a namespace's tables.")
final class DraftCommand extends WeirCommand {
  @Mixin PlaceOptions place = new PlaceOptions();

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Use only the tables named so. Repeat it for each.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The model's name; by default the namespace's.")
  Optional<String> name = Optional.empty();

  @Override
  Workspace workspace() {
    return existingWorkspace();
  }

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    PlaceOptions.Place found = place.withTables(weir);
    // `weir load` names a table with its namespace, so people will here too.
    String prefix = found.namespace().dotted() + ".";
    List<String> names =
        tables.stream()
            .map(table -> table.startsWith(prefix) ? table.substring(prefix.length()) : table)
            .toList();
    Draft draft =
        weir.authoring()
            .draft(Call.by(Caller.OWNER), found.database().id(), found.namespace(), names, name);
    List<String> notes =
        draft.notes().stream().map(note -> "Note: " + TextTable.printable(note)).toList();
    out().println("# A draft. Confirm or correct each guess, and fill in what is unknown.");
    notes.forEach(note -> out().println("# " + note));
    out().print(ModelYaml.of(draft.model()));
    out().flush();
    notes.forEach(err()::println);
    err()
        .printf(
            "Drafted %s from %s. Datasets: %d, relationships: %d, metrics: %d.%nSave it as"
                + " MODEL.yaml, then run 'weir check MODEL.yaml' and 'weir publish MODEL.yaml'.%n",
            draft.model().path("name").asString(),
            TextTable.printable(found.label()),
            draft.model().path("datasets").size(),
            draft.model().path("relationships").size(),
            draft.model().path("metrics").size());
  }
}
