package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.project.Environment;
import dev.weir.datasets.project.Manifest;
import dev.weir.datasets.project.Section;
import dev.weir.datasets.project.TextFile;
import dev.weir.datasets.template.Template;
import dev.weir.engine.Guard;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Reads a project's macros, seeds, sources and SQL models.
final class ModelFiles {
  private static final String SOURCES = "models/sources.yml";

  private final Path root;
  private final Environment environment;
  private final Map<String, Database> databases = new LinkedHashMap<>();
  private final List<Template> macros = new ArrayList<>();
  private final SortedMap<String, Model> models = new TreeMap<>();

  /// The file of each model, by its name as DuckDB compares it.
  private final Map<String, String> files = new HashMap<>();

  private ModelFiles(Path root, Environment environment) {
    this.root = root;
    this.environment = environment;
  }

  static ModelSet read(Path root, Manifest manifest, Environment environment, SeedReader seeds)
      throws IOException {
    ModelFiles read = new ModelFiles(root, environment);
    manifest
        .connections()
        .forEach(each -> read.databases.put(each.name(), Database.of(each, root)));
    read.readMacros();
    read.readSeeds(seeds);
    read.readSources();
    read.readQueries();
    return new ModelSet(
        read.models,
        read.databases,
        environment.defaultConnection(),
        read.macros,
        Map.of("proj_vars", manifest.variables(), "env_vars", environment.asDatum()));
  }

  private void readMacros() throws IOException {
    for (String file : list("macros", ".sql", ".j2", ".jinja", ".jinja2")) {
      String text = TextFile.read(root, file);

      macros.add(Template.compile(new Template.Source(file, text)));
    }
  }

  private void readSeeds(SeedReader reader) throws IOException {
    for (String file : list("seeds", ".csv")) {
      Declaration declared = declaration(file, "cast_column_types", "totals");
      boolean casts = declared.yaml().flag("cast_column_types", false);
      SeedReader.Rules rules =
          new SeedReader.Rules(
              casts ? SeedTypes.of(declared) : Map.of(),
              !casts && environment.infersSeedTypes(),
              environment.seedNullValues(),
              declared.yaml().choice("totals", SeedReader.Totals.class, SeedReader.Totals.REFUSE));
      try {
        add(file, new Model.Seed(declared, reader.read(root.resolve(file), rules)));
      } catch (Refusal e) {
        throw Refusal.of(DatasetCode.INVALID_PROJECT, "%s: %s", file, e.getMessage());
      }
    }
  }

  private void readSources() throws IOException {
    if (!Files.exists(root.resolve(SOURCES))) {
      return;
    }
    for (Section yaml :
        Section.render(root, SOURCES, environment).allowing("sources").sections("sources")) {
      Declaration declared =
          Declaration.read(
              yaml.text("name"),
              yaml,
              "name",
              "connection",
              "lakehouse",
              "table",
              "load_to_vdl",
              "primary_key",
              "update_hints");
      if (yaml.has("lakehouse") && yaml.has("connection")) {
        throw yaml.fault("give 'connection' or 'lakehouse', not both.");
      }
      Model.Origin origin =
          yaml.has("lakehouse")
              ? new Model.Origin.Lake(yaml.text("lakehouse"))
              : new Model.Origin.Connected(database(yaml));
      add(
          SOURCES,
          new Model.Source(
              declared,
              origin,
              yaml.text("table", declared.name()),
              yaml.flag("load_to_vdl", false),
              updates(declared)));
    }
  }

  private static Model.Updates updates(Declaration source) {
    Section hints =
        source
            .yaml()
            .section("update_hints")
            .allowing(
                "increasing_column",
                "strictly_increasing",
                "selective_overwrite_value",
                "keep_deleted_rows");
    Model.Updates updates =
        new Model.Updates(
            source.yaml().texts("primary_key"),
            hints.optionalText("increasing_column"),
            hints.flag("strictly_increasing", true),
            hints.optionalText("selective_overwrite_value"),
            hints.flag("keep_deleted_rows", false));
    List<String> listed = source.columns().stream().map(column -> column.info().name()).toList();
    for (String name :
        Stream.concat(updates.primaryKey().stream(), updates.increasingColumn().stream())
            .toList()) {
      if (!listed.isEmpty() && listed.stream().noneMatch(name::equalsIgnoreCase)) {
        throw source
            .yaml()
            .fault("its key or increasing column '%s' is not among its columns.", name)
            .suggesting(Spelling.closest(name, listed));
      }
    }
    return updates;
  }

  private void readQueries() throws IOException {
    for (String file : list("models/builds", ".sql")) {
      Declaration declared = declaration(file, "materialization");
      add(
          file,
          new Model.Build(
              declared,
              template(file, TextFile.read(root, file)),
              declared
                  .yaml()
                  .choice(
                      "materialization", Model.Materialization.class, Model.Materialization.VIEW)));
    }
    for (String file : list("models/dbviews", ".sql")) {
      Declaration declared = declaration(file, "connection", "translate_to_duckdb");
      add(
          file,
          new Model.Dbview(
              declared,
              template(file, TextFile.read(root, file)),
              database(declared.yaml()),
              declared.yaml().flag("translate_to_duckdb", false)));
    }
    for (String file : list("models/federates", ".sql")) {
      Declaration declared = declaration(file, "eager");
      add(
          file,
          new Model.Federate(
              declared,
              template(file, TextFile.read(root, file)),
              declared.yaml().flag("eager", false)));
    }
  }

  private Template template(String file, String text) {
    return Template.compile(new Template.Source(file, text), macros);
  }

  /// From the `.yml` beside the file, if there is one.
  private Declaration declaration(String file, String... ownKeys) throws IOException {
    String stem = file.substring(0, file.lastIndexOf('.'));
    Section yaml = new Section(file, Json.object());
    for (String ending : List.of(".YAML", ".YML", ".yaml", ".yml")) {
      if (Files.exists(root.resolve(stem + ending))) {
        yaml = Section.read(root, stem + ending);
      }
    }
    return Declaration.read(stem.substring(stem.lastIndexOf('/') + 1), yaml, ownKeys);
  }

  private Database database(Section yaml) {
    String name = yaml.text("connection", environment.defaultConnection());
    Database database = databases.get(name);
    if (database == null) {
      throw yaml.fault("squirrels.yml has no connection '%s'.", name)
          .suggesting(Spelling.closest(name, databases.keySet()));
    }
    return database;
  }

  private void add(String file, Model model) {
    String other = files.putIfAbsent(Guard.fold(model.name()), file);
    if (other != null) {
      throw Refusal.of(
              DatasetCode.INVALID_PROJECT,
              "Two models are named '%s', in %s and %s.",
              model.name(),
              other,
              file)
          .next("Rename one; letter case does not tell them apart.");
    }
    models.put(model.name(), model);
  }

  /// The files in a folder and below it, by name. Editors leave hidden copies, which do not count.
  private List<String> list(String folder, String... endings) throws IOException {
    if (!Files.isDirectory(root.resolve(folder))) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(root.resolve(folder), FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(Files::isRegularFile)
          .map(path -> root.relativize(path).toString())
          .filter(
              file ->
                  !file.contains("/.")
                      && Stream.of(endings).anyMatch(file.toLowerCase(Locale.ROOT)::endsWith))
          .sorted()
          .toList();
    }
  }
}
