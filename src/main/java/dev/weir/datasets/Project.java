package dev.weir.datasets;

import dev.weir.datasets.models.ColumnInfo;
import dev.weir.datasets.models.ModelInfo;
import dev.weir.datasets.models.ModelRuntime;
import dev.weir.datasets.models.Models;
import dev.weir.datasets.parameters.Parameters;
import dev.weir.datasets.project.Dataset;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.project.Environment;
import dev.weir.datasets.project.Manifest;
import dev.weir.datasets.project.ProjectFiles;
import dev.weir.datasets.project.TextFile;
import dev.weir.datasets.template.Template;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// One good reading of a project's files. A call uses one from start to end, whatever is edited
/// meanwhile.
///
/// @param context `context.jinja`, which fills `ctx` before the models are rendered
record Project(
    Environment environment,
    Manifest manifest,
    Models models,
    Parameters parameters,
    Optional<Template> context,
    ResultCache results) {
  private static final int HEAP_PARTS = 4;

  /// Checks all that can be checked without data.
  static Project load(
      Path root,
      ProjectFiles files,
      Map<String, String> process,
      ModelRuntime runtime,
      InstantSource clock)
      throws IOException {
    files.requireNoPython();
    Environment environment = Environment.read(root, process);
    Manifest manifest = Manifest.read(root, environment);
    Models models = runtime.load(manifest, environment);
    manifest.datasets().values().forEach(dataset -> requireModel(dataset, models));
    Optional<Template> context =
        files.has(ProjectFiles.CONTEXT)
            ? Optional.of(
                Template.compile(
                    new Template.Source(
                        ProjectFiles.CONTEXT, TextFile.read(root, ProjectFiles.CONTEXT)),
                    models.macros()))
            : Optional.empty();
    return new Project(
        environment,
        manifest,
        models,
        new Parameters(manifest, models, environment.optionLifetime(), clock),
        context,
        new ResultCache(
            environment.resultCache(), Runtime.getRuntime().maxMemory() / HEAP_PARTS, clock));
  }

  private static void requireModel(Dataset dataset, Models models) {
    if (models.find(dataset.model()).isEmpty()) {
      throw Refusal.of(
              DatasetCode.INVALID_PROJECT,
              "%s, datasets '%s': there is no model '%s'.",
              Manifest.FILE,
              dataset.name(),
              dataset.model())
          .suggesting(
              Spelling.closest(
                  dataset.model(), models.all().stream().map(ModelInfo::name).toList()))
          .next("Add models/federates/%s.sql, or name another under 'model'.", dataset.model());
    }
  }

  List<ColumnInfo> columns(Dataset dataset) {
    return models.find(dataset.model()).orElseThrow().columns();
  }
}
