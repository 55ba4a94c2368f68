package dev.weir.cli;

import dev.weir.datasets.models.BuildReport;
import dev.weir.datasets.models.ModelRuntime;
import dev.weir.datasets.models.Models;
import dev.weir.datasets.models.Refresh;
import dev.weir.datasets.project.Environment;
import dev.weir.datasets.project.Manifest;
import dev.weir.datasets.project.ProjectFiles;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.DatasetSources;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "build", description = "Build the seeds, sources and builds of a datasets project.")
final class BuildCommand extends WeirCommand {
  @Option(
      names = {"-f", "--full-refresh"},
      description = "Load incremental sources again from the start.")
  boolean wantsFullRefresh;

  @Mixin Output output = new Output();

  private record Line(String kind, String name, OptionalLong rows, OptionalLong newRows) {}

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    Path root = weir.workspace().root();
    if (!Manifest.isIn(root)) {
      throw Refusal.of(
              CommonCode.NOT_FOUND,
              "%s has no %s, so there is nothing to build.",
              root,
              Manifest.FILE)
          .next("Name the project's folder with -w.");
    }
    ProjectFiles.scan(root).requireNoPython();
    Environment environment = Environment.read(root, System.getenv());
    try (ModelRuntime runtime = DatasetSources.runtime(weir)) {
      Models models = runtime.load(Manifest.read(root, environment), environment);
      BuildReport report =
          metered(
              "Building",
              call -> models.build(call, wantsFullRefresh ? Refresh.FULL : Refresh.INCREMENTAL));
      for (BuildReport.Built built : report.models()) {
        output.report(
            new Line(built.kind().label(), built.name(), built.rows(), built.newRows()),
            "%-6s  %s: %s%n".formatted(built.kind().label(), built.name(), size(built)));
      }
      output.remark("The build is live.");
    }
  }

  private static String size(BuildReport.Built built) {
    if (built.rows().isEmpty()) {
      return "a view";
    }
    long count = built.rows().getAsLong();
    String rows = String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
    return built.newRows().isEmpty()
        ? rows
        : String.format(Locale.ROOT, "%s, %,d of them read now", rows, built.newRows().getAsLong());
  }
}
