package dev.weir.semantic.ossie;

import static java.util.stream.Collectors.joining;

import dev.weir.tool.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Reads a model's JSON into [Ossie]. It notes each fault of form and reads on, so that an author
/// sees them all at once.
public final class OssieReader {
  private static final List<String> ON_ALL =
      List.of("name", "description", "ai_context", "custom_extensions");

  private final Findings findings;

  private OssieReader(Findings findings) {
    this.findings = findings;
  }

  /// The models of a document, or the bare model itself. Only the first counts.
  public static List<JsonNode> models(JsonNode document) {
    JsonNode models = document.has("semantic_model") ? document.path("semantic_model") : document;
    return models.isArray() && !models.isEmpty() ? models.valueStream().toList() : List.of(models);
  }

  public static Ossie read(JsonNode model, Findings findings) {
    return new OssieReader(findings).model(model);
  }

  private Ossie model(JsonNode node) {
    String place = "The model";
    checkKeys(node, place, "datasets", "relationships", "metrics", "version");
    return new Ossie(
        text(node, "name", place),
        text(node, "description", place),
        context(node, place),
        Extras.read(node, place, List.of("time_zone", "questions"), findings),
        list(node, "datasets", place).map(this::dataset).toList(),
        list(node, "relationships", place).map(this::relationship).toList(),
        list(node, "metrics", place).map(this::metric).toList());
  }

  private Ossie.Dataset dataset(JsonNode node) {
    String name = node.path("name").asString("");
    String place = "Dataset '" + name + "'";
    checkKeys(node, place, "source", "primary_key", "unique_keys", "fields");
    Extras _ = Extras.read(node, place, List.of(), findings);
    return new Ossie.Dataset(
        name,
        text(node, "source", place),
        text(node, "description", place),
        names(node.path("primary_key"), "primary_key", place),
        list(node, "unique_keys", place).map(key -> uniqueKey(key, place)).toList(),
        list(node, "fields", place).map(field -> field(field, name)).toList());
  }

  private List<String> uniqueKey(JsonNode key, String place) {
    if (!key.isArray()) {
      findings.error(
          "%s: 'unique_keys' must be a list of lists, such as [[code], [shop, number]].", place);
    }
    return names(key, "unique_keys", place);
  }

  private Ossie.Field field(JsonNode node, String dataset) {
    String name = node.path("name").asString("");
    String place = "Field '" + dataset + "." + name + "'";
    checkKeys(node, place, "expression", "dimension", "datatype", "label");
    Extras _ = Extras.read(node, place, List.of(), findings);
    JsonNode dimension = node.path("dimension");
    JsonNode isTime = dimension.path("is_time");
    boolean isWellFormed = dimension.isObject() && dimension.size() == (isTime.isBoolean() ? 1 : 0);
    if (!isWellFormed && !dimension.isMissingNode()) {
      findings.error("%s: 'dimension' must be {}, {is_time: true} or {is_time: false}.", place);
    }
    Optional<Datatype> datatype = datatype(node, place);
    return new Ossie.Field(
        name,
        text(node, "label", place),
        text(node, "description", place),
        context(node, place),
        formula(node, place),
        datatype,
        dimension.isObject(),
        isTime.isBoolean()
            ? isTime.asBoolean()
            : datatype.filter(Datatype::isTemporal).isPresent());
  }

  private Ossie.Relationship relationship(JsonNode node) {
    String name = node.path("name").asString("");
    String place = "Relationship '" + name + "'";
    checkKeys(node, place, "from", "to", "from_columns", "to_columns");
    return new Ossie.Relationship(
        name,
        text(node, "from", place),
        text(node, "to", place),
        names(node.path("from_columns"), "from_columns", place),
        names(node.path("to_columns"), "to_columns", place));
  }

  private Ossie.Metric metric(JsonNode node) {
    String name = node.path("name").asString("");
    String place = "Metric '" + name + "'";
    checkKeys(node, place, "expression", "datatype");
    return new Ossie.Metric(
        name,
        text(node, "description", place),
        context(node, place),
        formula(node, place),
        datatype(node, place),
        Extras.read(node, place, List.of("snapshot"), findings).snapshot());
  }

  private Formula formula(JsonNode owner, String place) {
    JsonNode node = owner.path("expression");
    Formula formula =
        new Formula(
            node.isValueNode()
                ? List.of(new Formula.Variant("", node.asString("")))
                : node.path("dialects")
                    .valueStream()
                    .map(
                        variant ->
                            new Formula.Variant(
                                variant.path("dialect").asString(""),
                                variant.path("expression").asString("")))
                    .toList());
    if (!formula.isPortable()) {
      findings.error(
          "%s has no usable expression. Write 'expression: SQL', or give it a variant in the"
              + " dialect ANSI_SQL.",
          place);
    }
    return formula;
  }

  private Optional<Datatype> datatype(JsonNode owner, String place) {
    String given = text(owner, "datatype", place);
    Optional<Datatype> datatype =
        Stream.of(Datatype.values())
            .filter(type -> type.spelling().equalsIgnoreCase(given))
            .findFirst();
    if (datatype.isEmpty() && !given.isEmpty()) {
      findings.error(
          "%s has the datatype '%s'. Use one of %s.",
          place,
          given,
          Stream.of(Datatype.values()).map(Datatype::spelling).collect(joining(", ")));
    }
    return datatype;
  }

  private AiContext context(JsonNode owner, String place) {
    if (owner.path("ai_context").isArray()) {
      findings.error(
          "%s: 'ai_context' must be text, or keys such as instructions and synonyms.", place);
    }
    return AiContext.of(owner.path("ai_context"));
  }

  private String text(JsonNode owner, String key, String place) {
    if (owner.path(key).isContainer()) {
      findings.error("%s: '%s' must be text. In YAML, quote text that holds ': '.", place, key);
    }
    return owner.path(key).asString("").strip();
  }

  /// One name may stand for a list of one.
  private List<String> names(JsonNode node, String key, String place) {
    List<JsonNode> items =
        node.isArray()
            ? node.valueStream().toList()
            : node.isMissingNode() || node.isNull() ? List.of() : List.of(node);
    if (items.stream().anyMatch(JsonNode::isContainer)) {
      findings.error("%s: '%s' must be a list of names.", place, key);
    }
    return items.stream().map(item -> item.asString("")).toList();
  }

  private Stream<JsonNode> list(JsonNode owner, String key, String place) {
    JsonNode node = owner.path(key);
    if (!node.isArray() && owner.hasNonNull(key)) {
      findings.error("%s: '%s' must be a list.", place, key);
    }
    return node.isArray() ? node.valueStream() : Stream.empty();
  }

  /// A misspelt key would change the model's meaning unseen. A key of some other tool's only goes
  /// unused.
  private void checkKeys(JsonNode node, String place, String... own) {
    List<String> known = Stream.concat(ON_ALL.stream(), Stream.of(own)).toList();
    for (String key : node.propertyNames()) {
      List<String> meant = known.contains(key) ? List.of() : Spelling.closest(key, known);
      if (!meant.isEmpty()) {
        findings.error(
            "%s has the unknown key '%s'. Did you mean '%s'?", place, key, meant.getFirst());
      } else if (!known.contains(key)) {
        findings.warn(
            "%s has the key '%s', which Ossie does not have and Weir ignores.", place, key);
      }
    }
  }
}
