package dev.weir.semantic.draft;

import dev.weir.lakehouse.Namespace;
import dev.weir.semantic.ossie.Datatype;
import dev.weir.semantic.ossie.OssieRules;
import dev.weir.tool.Json;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// Writes a draft as an Ossie model. Its guesses go in the descriptions, so that they stay in sight
/// after it is published. No stored value goes in it.
record ModelWriter(Quoting quoting, Notes notes) {
  private static final int FEW_VALUES = 12;

  ObjectNode write(String name, Namespace namespace, List<Sketch> sketches) {
    ObjectNode model =
        Json.object()
            .put("name", name)
            .put(
                "description",
                "A draft, made from the tables of %s. %s they belong together."
                    .formatted(namespace.dotted(), Draft.GUESS));
    model.putObject("ai_context").put("instructions", instructions());
    sketches.stream().map(this::dataset).forEach(model.putArray("datasets")::add);
    List<Link> links = sketches.stream().flatMap(sketch -> sketch.outgoing().stream()).toList();
    if (links.size() > OssieRules.MOST_RELATIONSHIPS) {
      notes.add(
          "Of %d relationships, only the first %d fit in a model. Draft fewer tables at a time.",
          links.size(), OssieRules.MOST_RELATIONSHIPS);
    }
    Names names = new Names();
    links.stream()
        .limit(OssieRules.MOST_RELATIONSHIPS)
        .map(link -> relationship(link, links, names))
        .forEach(model.putArray("relationships")::add);
    model.putArray("metrics").addAll(new MetricWriter(quoting, notes).write(sketches));
    notes.addList(
        "These numbers could be codes or amounts, so they are dimensions and are not summed",
        sketches.stream()
            .flatMap(
                sketch ->
                    sketch.table().columns().stream()
                        .filter(column -> sketch.role(column) == Role.UNCLEAR)
                        .map(column -> sketch.table().label(List.of(column))))
            .toList());
    if (sketches.size() > 1) {
      notes.addList(
          "No relationship was found for these tables, so their metrics can be split only by their"
              + " own columns",
          sketches.stream()
              .filter(sketch -> sketch.incoming().isEmpty() && sketch.outgoing().isEmpty())
              .map(sketch -> sketch.table().name())
              .toList());
    }
    return model;
  }

  private static String instructions() {
    return """
    This model was drafted from the data. What is marked as a guess has not been confirmed by \
    anyone: say so when an answer rests on it. Time: instants are grouped in UTC. Grain: see each \
    dataset. Missing values: sums and averages skip them, and a row that matches no row of another \
    dataset is in the group null. Owner: unknown. Refresh: unknown. Classification: unknown.\
    """;
  }

  private ObjectNode dataset(Sketch sketch) {
    Profile table = sketch.table();
    List<Column> key = sketch.keys().primary();
    String grain =
        key.isEmpty()
            ? "The rows of %s. %s it has no key, so rows may repeat."
                .formatted(table.name(), Draft.GUESS)
            : String.format(
                Locale.ROOT,
                "One row of %s for each %s. %s that is the key, as it differs in all %,d rows.",
                table.name(),
                key.stream().map(Column::name).collect(Collectors.joining(" and ")),
                Draft.GUESS,
                table.rows());
    ObjectNode dataset =
        Json.object()
            .put("name", table.dataset())
            .put("source", "lakehouse." + table.source().table().name().dotted())
            .put(
                "description",
                table.source().table().comment().map(comment -> comment + " ").orElse("") + grain);
    if (!key.isEmpty()) {
      dataset.set("primary_key", fields(key));
    }
    sketch.otherKeys().forEach(other -> dataset.withArray("unique_keys").add(fields(other)));
    ArrayNode fields = dataset.putArray("fields");
    table.columns().forEach(column -> fields.add(field(sketch, column)));
    if (key.isEmpty()) {
      fields
          .addObject()
          .put("name", sketch.countedField())
          .put("expression", "1")
          .put("description", "1 on every row, to count them by.");
    }
    return dataset;
  }

  private ObjectNode field(Sketch sketch, Column column) {
    Role role = sketch.role(column);
    ObjectNode field =
        Json.object()
            .put("name", column.field())
            .put("expression", quoting.column(sketch.table(), column));
    if (!Words.of(column.name()).joined("_").equals(column.field())
        || !column.name().matches("\\w+")) {
      field.put("label", column.name());
    }
    field.put("datatype", datatype(column).spelling());
    boolean isDimension =
        switch (role) {
          case IDENTIFIER, CATEGORY, TIME, PERIOD, UNCLEAR -> true;
          case LEVEL -> column.isWhole() && column.values().distinct() <= FEW_VALUES;
          case AMOUNT, STATE, COORDINATE, PROSE, PRIVATE -> false;
        };
    if (isDimension) {
      field.putObject("dimension");
    }
    return field.put(
        "description", column.doc().isEmpty() ? description(sketch, column, role) : column.doc());
  }

  private static String description(Sketch sketch, Column column, Role role) {
    String meaning =
        switch (role) {
          case IDENTIFIER ->
              sketch
                  .linkFrom(column)
                  .map(link -> "refers to " + link.to().dataset())
                  .orElse(
                      sketch.keys().isPrimary(column)
                          ? "identifies the row"
                          : sketch.keys().primary().contains(column)
                              ? "part of the key"
                              : "an identifier or a code");
          case CATEGORY -> column.isNumber() ? "a code" : "a name or a category";
          case TIME -> column.kind().hasDay() ? "when something happened" : "a time of day";
          case PERIOD -> "a year or another part of a date";
          case AMOUNT -> "an amount";
          case STATE -> "an amount at one time";
          case LEVEL -> "a price, rate or level";
          case COORDINATE -> "a coordinate";
          case PROSE -> "free text, so no dimension";
          case PRIVATE -> "personal or secret, so no dimension";
          case UNCLEAR -> "a code, though it could be an amount";
        };
    String gaps =
        sketch.table().isAlwaysFilled(column)
            ? ""
            : column.values().filled() == 0 ? " Always empty." : " Sometimes empty.";
    return Draft.GUESS + " " + meaning + "." + gaps;
  }

  private static Datatype datatype(Column column) {
    return switch (column.kind()) {
      case BOOLEAN -> Datatype.BOOLEAN;
      case INT, LONG -> Datatype.INTEGER;
      case HUGE, DECIMAL -> Datatype.DECIMAL;
      case FLOAT, DOUBLE -> Datatype.FLOAT;
      case TEXT, UUID -> Datatype.STRING;
      case DATE -> Datatype.DATE;
      case TIME -> Datatype.TIME;
      case TIMESTAMP, TIMESTAMP_NANOS -> Datatype.DATE_TIME;
      case INSTANT, INSTANT_NANOS -> Datatype.DATE_TIME_TZ;
      case INTERVAL, OTHER -> Datatype.OPAQUE;
    };
  }

  /// One of several to the same table is named for its role, as agents choose among them by name.
  private static ObjectNode relationship(Link link, List<Link> all, Names names) {
    boolean isOneOfSeveral =
        all.stream()
                .filter(other -> other.from().equals(link.from()) && other.to().equals(link.to()))
                .count()
            > 1;
    String role =
        isOneOfSeveral || link.from().equals(link.to())
            ? link.columns().stream()
                .map(column -> column.words().without(Vocabulary.KEY).joined("_"))
                .collect(Collectors.joining("_"))
            : "to_" + link.to().dataset();
    ObjectNode relationship =
        Json.object()
            .put("name", names.take(link.from().dataset() + "_" + role, "relationship"))
            .put("from", link.from().dataset())
            .put("to", link.to().dataset());
    relationship.set("from_columns", fields(link.columns()));
    relationship.set("to_columns", fields(link.key()));
    long rows = link.orphans().rows();
    String match =
        link.orphans().isSound()
            ? String.format(Locale.ROOT, "all %,d rows with a value match", rows)
            : String.format(
                Locale.ROOT,
                "%,d of the %,d rows with a value match nothing",
                link.orphans().faultyRows(),
                rows);
    return relationship.put(
        "ai_context",
        "%s by %s; %s."
            .formatted(
                Draft.GUESS,
                link.likeness() == Likeness.NONE ? "the values alone" : "name and values",
                match));
  }

  private static ArrayNode fields(List<Column> columns) {
    return Json.MAPPER.valueToTree(Column.fields(columns));
  }
}
