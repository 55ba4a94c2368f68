package dev.weir.datasets.models;

import dev.weir.datasets.project.Section;
import dev.weir.tool.Json;
import dev.weir.tool.Spelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// What the catalog tells of the models: their columns, with what those inherit, and who reads
/// whom.
record Metadata(SequencedMap<String, ModelInfo> models, List<Dependency> lineage) {
  static Metadata of(ModelSet set, Map<String, Rendered> builds) {
    SequencedMap<String, ModelInfo> models = new LinkedHashMap<>();
    List<Dependency> lineage = new ArrayList<>();
    for (Model model : set.byName().values()) {
      models.put(model.name(), info(set, model));
      for (String source : sourcesOf(set, model, builds)) {
        lineage.add(
            new Dependency(
                model instanceof Model.Build ? "buildtime" : "runtime", source, model.name()));
      }
    }
    return new Metadata(models, List.copyOf(lineage));
  }

  private static ModelInfo info(ModelSet set, Model model) {
    Section yaml = model.declared().yaml();
    List<ColumnInfo> columns =
        model.declared().columns().stream()
            .map(column -> resolve(set, column, new HashSet<>()))
            .toList();
    String description = yaml.text("description", "");
    ObjectNode config = Json.object().put("description", description);
    yaml.json().forEachEntry(config::set);
    ArrayNode described = config.putArray("columns");
    for (int index = 0; index < columns.size(); index++) {
      ObjectNode column = described.addObject();
      model.declared().columns().get(index).yaml().json().forEachEntry(column::set);
      Json.MAPPER.valueToTree(columns.get(index)).forEachEntry(column::set);
    }
    boolean isQueryable = !(model instanceof Model.Source source) || source.isQueryable();
    return new ModelInfo(model.name(), model.kind(), description, columns, isQueryable, config);
  }

  private static ColumnInfo resolve(
      ModelSet set, Declaration.DeclaredColumn column, Set<String> passed) {
    if (column.inheritsFrom().isEmpty()) {
      return column.info();
    }
    String origin = column.inheritsFrom().orElseThrow();
    if (!passed.add(origin)) {
      throw column.yaml().fault("it is passed through from itself, by way of %s.", origin);
    }
    String name = origin.substring(origin.indexOf('.') + 1);
    Model model = set.named(modelOf(origin), column.yaml());
    List<Declaration.DeclaredColumn> candidates = model.declared().columns();
    Declaration.DeclaredColumn from =
        candidates.stream()
            .filter(candidate -> candidate.info().name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    column
                        .yaml()
                        .fault("the model '%s' declares no column '%s'.", model.name(), name)
                        .suggesting(
                            Spelling.closest(
                                name,
                                candidates.stream().map(each -> each.info().name()).toList())));
    return column.info().inheriting(resolve(set, from, passed));
  }

  private static String modelOf(String qualifiedColumn) {
    return qualifiedColumn.substring(0, qualifiedColumn.indexOf('.'));
  }

  /// What a model may read under any selection, as far as its files spell the names out.
  private static Set<String> sourcesOf(ModelSet set, Model model, Map<String, Rendered> builds) {
    Set<String> names = new TreeSet<>();
    Declaration declared = model.declared();
    declared.dependsOn().forEach(name -> names.add(set.named(name, declared.yaml()).name()));
    if (model instanceof Model.Query query) {
      Stream.of(
              query.template().literalArguments("ref").stream(),
              query.template().literalArguments("source").stream(),
              declared.columns().stream()
                  .flatMap(column -> column.inheritsFrom().stream())
                  .map(Metadata::modelOf))
          .flatMap(Function.identity())
          .flatMap(name -> set.find(name).stream())
          .forEach(source -> names.add(source.name()));
    }
    Optional.ofNullable(builds.get(model.name()))
        .ifPresent(build -> build.uses().forEach(used -> names.add(used.name())));
    return names;
  }
}
