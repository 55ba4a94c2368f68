package dev.weir.semantic.ossie;

import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A semantic model as its author wrote it. Absent text is empty.
public record Ossie(
    String name,
    String description,
    AiContext context,
    Extras extras,
    List<Dataset> datasets,
    List<Relationship> relationships,
    List<Metric> metrics) {
  public record Dataset(
      String name,
      String source,
      String description,
      List<String> primaryKey,
      List<List<String>> uniqueKeys,
      List<Field> fields) {
    /// Only the table in `catalog.namespace.table`, `namespace.table` or `table` counts: it is
    /// always in the model's own database.
    public TableName table(Namespace ofModel) {
      List<String> parts = sourceParts();
      List<String> levels = parts.subList(parts.size() > 2 ? 1 : 0, parts.size() - 1);
      return new TableName(levels.isEmpty() ? ofModel : new Namespace(levels), parts.getLast());
    }

    public List<String> sourceParts() {
      return List.of(source.split("\\.", -1));
    }

    public Optional<Field> field(String name) {
      return fields.stream().filter(field -> field.name().equals(name)).findFirst();
    }

    /// The fields marked as dimensions, or all if none is.
    public List<Field> dimensions() {
      List<Field> marked = fields.stream().filter(Field::isMarkedDimension).toList();
      return marked.isEmpty() ? fields : marked;
    }

    private Dataset showingOnly(Set<String> dimensions) {
      List<Field> shown =
          dimensions().stream()
              .filter(field -> dimensions.contains(name + "." + field.name))
              .map(
                  field ->
                      new Field(
                          field.name,
                          field.label,
                          field.description,
                          field.context.withoutExamples(),
                          field.formula,
                          field.datatype,
                          true,
                          field.isTime))
              .toList();
      return new Dataset(name, source, description, List.of(), List.of(), shown);
    }

    /// A model's datasets differ by name, and comparing all their fields would be slow.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Dataset dataset && name.equals(dataset.name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }

    public boolean hasKey(List<String> columns) {
      return !columns.isEmpty()
          && Stream.concat(Stream.of(primaryKey), uniqueKeys.stream())
              .anyMatch(key -> Set.copyOf(key).equals(Set.copyOf(columns)));
    }
  }

  public record Field(
      String name,
      String label,
      String description,
      AiContext context,
      Formula formula,
      Optional<Datatype> datatype,
      boolean isMarkedDimension,
      boolean isTime) {}

  /// From the many side to the one side, with the columns paired by position.
  public record Relationship(
      String name, String from, String to, List<String> fromColumns, List<String> toColumns) {}

  public record Metric(
      String name,
      String description,
      AiContext context,
      Formula formula,
      Optional<Datatype> datatype,
      Optional<Extras.Snapshot> snapshot) {
    private static final Pattern UNIT =
        Pattern.compile("unit:[ \\t]*([^.;\\r\\n]{0,40})", Pattern.CASE_INSENSITIVE);

    /// What follows the first `Unit:` in the description.
    public Optional<String> unit() {
      return UNIT.matcher(description)
          .results()
          .findFirst()
          .map(unit -> unit.group(1).strip())
          .filter(unit -> !unit.isEmpty());
    }
  }

  /// Without what could name other fields than these dimensions, or a value of any: keys, join
  /// columns, examples and saved questions.
  public Ossie showingOnly(Set<String> dimensions) {
    return new Ossie(
        name,
        description,
        context.withoutExamples(),
        new Extras(extras.zone(), List.of(), extras.snapshot()),
        datasets.stream().map(dataset -> dataset.showingOnly(dimensions)).toList(),
        relationships.stream()
            .map(each -> new Relationship(each.name, each.from, each.to, List.of(), List.of()))
            .toList(),
        metrics.stream()
            .map(
                each ->
                    new Metric(
                        each.name,
                        each.description,
                        each.context.withoutExamples(),
                        each.formula,
                        each.datatype,
                        each.snapshot))
            .toList());
  }

  public Optional<Dataset> dataset(String name) {
    return datasets.stream().filter(dataset -> dataset.name().equals(name)).findFirst();
  }
}
