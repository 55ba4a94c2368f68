package dev.weir.cli;

import dev.weir.config.Yaml;
import dev.weir.datasets.Catalog;
import dev.weir.datasets.Datasets;
import dev.weir.datasets.Orientation;
import dev.weir.datasets.Page;
import dev.weir.datasets.Paging;
import dev.weir.semantic.check.Report;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "check",
    description =
        "Run a semantic model on the real data, or else every published model and every dataset.")
final class CheckCommand extends WeirCommand {
  private static final Call CALL = Call.by(Caller.OWNER);

  @Parameters(
      paramLabel = "MODEL.yaml",
      arity = "0..1",
      description = "A model, which need not be published.")
  Optional<Path> file = Optional.empty();

  @Mixin PlaceOptions place = new PlaceOptions();

  @Option(names = "--strict", description = "Fail on warnings too, such as orphans.")
  boolean isStrict;

  @Option(names = "--totals", description = "Show each metric over all rows.")
  boolean showsTotals;

  @Mixin Output output = new Output();

  private record Verdict(
      String subject,
      boolean passed,
      List<String> failures,
      List<String> warnings,
      Map<String, Value> totals) {}

  private int checked;
  private int failures;
  private int warnings;

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    if (file.isPresent()) {
      JsonNode document = Yaml.read(file.get());
      PlaceOptions.Place found = place.of(document, weir);
      show(
          file.get().toString(),
          found,
          metered(
              "Checking",
              call ->
                  weir.authoring()
                      .check(call, found.database().id(), found.namespace(), document)));
    } else {
      checkPublished(weir);
      if (!place.isGiven()) {
        checkProject(weir);
      }
    }
    if (checked == 0) {
      throw Refusal.of(CommonCode.NOT_FOUND, "There is no published model and no dataset to check.")
          .next("Name a model's file, or another workspace with -w.");
    }
    if (failures > 0 || (isStrict && warnings > 0)) {
      throw Refusal.of(
          SemanticCode.INVALID_MODEL,
          "The check failed. Failures: %d, warnings: %d.",
          failures,
          warnings);
    }
    output.remark("The check passed. Warnings: %d.".formatted(warnings));
  }

  private void checkPublished(Weir weir) throws IOException, InterruptedException {
    for (PlaceOptions.Place found : place.all(weir)) {
      for (String name : weir.authoring().published(found.database(), found.namespace())) {
        show(
            name,
            found,
            metered(
                "Checking",
                call ->
                    weir.authoring()
                        .checkPublished(call, found.database().id(), found.namespace(), name)));
      }
    }
  }

  private void show(String name, PlaceOptions.Place found, Report report) {
    Report.Checked parts = report.checked();
    String extent =
        parts.fields() == 0
            ? "not run, as it could not be published"
            : "fields %d, keys %d, relationships %d, metrics %d, saved questions %d"
                .formatted(
                    parts.fields(),
                    parts.keys(),
                    parts.relationships(),
                    parts.metrics(),
                    parts.questions());
    show(
        "Model %s in %s: %s".formatted(name, found.label(), extent),
        report.failures().stream().map(Report.Finding::message).toList(),
        report.warnings().stream().map(Report.Finding::message).toList(),
        report.totals());
    if (showsTotals && !output.isJson && !report.totals().isEmpty()) {
      List<List<String>> rows =
          report.totals().entrySet().stream()
              .map(
                  total ->
                      List.of(
                          total.getKey(),
                          total.getValue().isNull() ? "NULL" : total.getValue().text()))
              .toList();
      out().print(TextTable.of(List.of("metric", "total"), rows).indent(8));
    }
  }

  /// Each dataset runs as the owner, with its parameters at their defaults.
  private void checkProject(Weir weir) throws IOException, InterruptedException {
    try {
      Optional<Datasets> project = weir.datasets();
      if (project.isPresent()) {
        for (Catalog.Entry dataset : project.get().catalog(CALL).datasets()) {
          checkDataset(project.get(), dataset);
        }
      }
    } catch (Refusal refusal) {
      show("The datasets project", List.of(refusal.getMessage()), List.of());
    }
  }

  private void checkDataset(Datasets project, Catalog.Entry dataset)
      throws IOException, InterruptedException {
    String subject = "Dataset " + dataset.name();
    try {
      Page page =
          project.result(
              CALL, dataset.name(), Map.of(), Optional.empty(), new Paging(Orientation.ROWS, 0, 0));
      JsonNode result = Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(page));
      show(
          subject + ": rows " + result.path("total_num_rows").asLong(),
          List.of(),
          result.path("warnings").valueStream().map(JsonNode::asString).toList());
    } catch (Refusal refusal) {
      show(subject, List.of(refusal.getMessage()), List.of());
    }
  }

  private void show(String subject, List<String> failed, List<String> warned) {
    show(subject, failed, warned, Map.of());
  }

  private void show(
      String subject, List<String> failed, List<String> warned, Map<String, Value> totals) {
    checked++;
    failures += failed.size();
    warnings += warned.size();
    output.report(
        new Verdict(subject, failed.isEmpty(), failed, warned, totals),
        "%-6s  %s%n".formatted(failed.isEmpty() ? "ok" : "FAILED", TextTable.printable(subject)));
    failed.forEach(message -> output.remark("        Failure: " + message));
    warned.forEach(message -> output.remark("        Warning: " + message));
  }
}
