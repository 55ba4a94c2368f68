package dev.weir.datasets.models;

import dev.weir.datasets.project.Section;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// What the YAML of every kind of model may say.
record Declaration(
    String name, Section yaml, List<DeclaredColumn> columns, List<String> dependsOn) {
  private static final List<String> KEYS = List.of("description", "columns", "depends_on");

  /// @param inheritsFrom `model.column`, for a column that is passed through
  record DeclaredColumn(ColumnInfo info, Optional<String> inheritsFrom, Section yaml) {}

  private enum Category {
    DIMENSION,
    MEASURE,
    MISC
  }

  static Declaration read(String name, Section yaml, String... ownKeys) {
    yaml.allowing(Stream.concat(KEYS.stream(), Stream.of(ownKeys)).toList());
    return new Declaration(
        name,
        yaml,
        yaml.sections("columns").stream().map(Declaration::column).toList(),
        yaml.texts("depends_on"));
  }

  private static DeclaredColumn column(Section yaml) {
    yaml.allowing(
        "name", "type", "description", "category", "condition", "depends_on", "pass_through");
    Optional<String> inheritsFrom = Optional.empty();
    if (yaml.flag("pass_through", false)) {
      List<String> origins = yaml.texts("depends_on");
      if (origins.size() != 1 || !origins.getFirst().contains(".")) {
        throw yaml.fault("pass_through needs exactly one 'depends_on', written MODEL.COLUMN.");
      }
      inheritsFrom = Optional.of(origins.getFirst());
    }
    return new DeclaredColumn(
        new ColumnInfo(
            yaml.text("name"),
            yaml.text("type", ""),
            yaml.text("description", ""),
            yaml.choice("category", Category.class, Category.MISC).name().toLowerCase(Locale.ROOT),
            String.join("; ", yaml.texts("condition"))),
        inheritsFrom,
        yaml);
  }
}
