package dev.weir.cli;

import dev.weir.semantic.Publisher;
import dev.weir.semantic.draft.Draft;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

  @Option(
      names = "--publish",
      description =
          "Publish the draft, guesses and all, instead of printing it. It replaces no model.")
  boolean publishes;

  @Mixin Output output = new Output();

  private Map<String, String> changed = Map.of();

  @Override
  Map<String, String> changes() {
    return changed;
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
        metered(
            "Drafting",
            call ->
                weir.authoring()
                    .draft(call, found.database().id(), found.namespace(), names, name));
    List<String> notes =
        draft.notes().stream().map(note -> "Note: " + TextTable.printable(note)).toList();
    if (publishes) {
      publish(weir, found, draft);
    } else {
      output.remark("# A draft. Confirm or correct each guess, and fill in what is unknown.");
      notes.forEach(note -> output.remark("# " + note));
      output.report(draft, ModelYaml.of(draft.model()));
    }
    notes.forEach(err()::println);
    err()
        .printf(
            "Drafted %s from %s. Datasets: %d, relationships: %d, metrics: %d.%n%s%n",
            draft.model().path("name").asString(),
            TextTable.printable(found.label()),
            draft.model().path("datasets").size(),
            draft.model().path("relationships").size(),
            draft.model().path("metrics").size(),
            publishes
                ? "It rests on guesses. To review them: 'weir draft > MODEL.yaml', edit that, then"
                    + " 'weir publish MODEL.yaml'."
                : "Save it as MODEL.yaml, then run 'weir check MODEL.yaml' and 'weir publish"
                    + " MODEL.yaml'.");
  }

  private void publish(Weir weir, PlaceOptions.Place found, Draft draft)
      throws IOException, InterruptedException {
    String model = draft.model().path("name").asString();
    if (weir.authoring().published(found.database(), found.namespace()).stream()
        .anyMatch(model::equalsIgnoreCase)) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "A model '%s' is published already, and may have been edited.",
              model)
          .next(
              "Give another --name, or replace it: 'weir draft > MODEL.yaml', then 'weir publish"
                  + " MODEL.yaml'.");
    }
    Publisher.Published published =
        weir.publisher().publish(found.database(), found.namespace(), draft.model());
    changed = Map.of("model", found.label() + "." + published.name());
    PublishCommand.report(published, found, output);
  }
}
