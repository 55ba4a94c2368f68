package dev.weir.datasets.project;

import dev.weir.config.Yaml;
import dev.weir.datasets.template.Datum;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// `squirrels.yml`, checked. Its maps are in file order, and keyed by [Names#normal].
///
/// @param variables what templates know as `proj_vars`
/// @param parameters their declarations, which the `parameters` package reads
public record Manifest(
    ProjectInfo info,
    Datum variables,
    List<Connection> connections,
    Map<String, Configurable> configurables,
    UserFields userFields,
    Map<String, Section> parameters,
    Map<String, Dataset> datasets) {
  public static final String FILE = "squirrels.yml";

  /// Whether the folder holds a project.
  public static boolean isIn(Path root) {
    return Yaml.exists(root.resolve(FILE), DatasetCode.INVALID_PROJECT);
  }

  public static Manifest read(Path root, Environment environment) throws IOException {
    return ManifestReader.read(Section.render(root, FILE, environment), root, environment);
  }
}
