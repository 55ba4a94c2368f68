package dev.weir.cli;

import dev.weir.config.Yaml;
import dev.weir.lakehouse.Namespace;
import dev.weir.semantic.Publisher;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "publish",
    description = "Publish a semantic model under its own name, or replace it.")
final class PublishCommand extends WeirCommand {
  @Parameters(paramLabel = "MODEL.yaml", description = "An Apache Ossie model, in YAML or JSON.")
  Path file = Path.of("");

  @Option(
      names = "--database",
      required = true,
      paramLabel = "NAME",
      description = "The database that holds its tables.")
  String database = "";

  @Option(
      names = "--namespace",
      required = true,
      paramLabel = "NS",
      description = "Where to publish it, such as sales.europe.")
  String namespace = "";

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    JsonNode document = Yaml.read(file);
    Publisher.Published published =
        weir.publisher()
            .publish(
                weir.lakehouse().named(Caller.OWNER, database),
                Namespace.parse(namespace),
                document);
    published
        .warnings()
        .forEach(warning -> err().println("Warning: " + TextTable.printable(warning)));
    out()
        .printf(
            "Published %s in %s.%s, as version %s.%n",
            published.name(), database, namespace, published.entityVersion());
  }
}
