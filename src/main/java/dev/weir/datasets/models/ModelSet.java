package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Template;
import dev.weir.engine.Guard;
import dev.weir.tool.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/// The models of one reading of a project, with what their templates share.
///
/// @param constants the variables that every template has
record ModelSet(
    SortedMap<String, Model> byName,
    Map<String, Database> databases,
    String defaultConnection,
    List<Template> macros,
    Map<String, Datum> constants) {

  /// As in SQL, the letter case need not match.
  Optional<Model> find(String name) {
    return Optional.ofNullable(byName.get(name))
        .or(
            () ->
                byName.values().stream()
                    .filter(model -> Guard.fold(model.name()).equals(Guard.fold(name)))
                    .findFirst());
  }

  /// A model that the project's own file names at `place`.
  Model named(String name, Section place) {
    return find(name)
        .orElseThrow(
            () ->
                place
                    .fault("there is no model '%s'.", name)
                    .suggesting(Spelling.closest(name, byName.keySet())));
  }

  <T extends Model> List<T> all(Class<T> kind) {
    return byName.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  List<Database.DuckFile> duckFiles() {
    return databases.values().stream()
        .filter(Database.DuckFile.class::isInstance)
        .map(Database.DuckFile.class::cast)
        .toList();
  }
}
