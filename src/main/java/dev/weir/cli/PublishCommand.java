package dev.weir.cli;

import dev.weir.config.Yaml;
import dev.weir.semantic.Publisher;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "publish",
    description = "Publish a semantic model under its own name, or replace it.")
final class PublishCommand extends WeirCommand {
  @Parameters(paramLabel = "MODEL.yaml", description = "An Apache Ossie model, in YAML or JSON.")
  Path file = Path.of("");

  @Mixin PlaceOptions place = new PlaceOptions();

  @Mixin Output output = new Output();

  private Map<String, String> changed = Map.of();

  @Override
  Map<String, String> changes() {
    return changed;
  }

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    JsonNode document = Yaml.read(file);
    PlaceOptions.Place found = place.of(document, weir);
    Publisher.Published published =
        weir.publisher().publish(found.database(), found.namespace(), document);
    changed = Map.of("model", found.label() + "." + published.name());
    published
        .warnings()
        .forEach(warning -> err().println("Warning: " + TextTable.printable(warning)));
    report(published, found, output);
  }

  static void report(Publisher.Published published, PlaceOptions.Place place, Output output) {
    output.report(
        published,
        "Published %s in %s, as version %s.%n"
            .formatted(
                published.name(), TextTable.printable(place.label()), published.entityVersion()));
  }
}
