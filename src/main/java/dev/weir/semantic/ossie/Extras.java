package dev.weir.semantic.ossie;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.weir.tool.Json;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Weir's own settings in a model, which go in `custom_extensions` under the vendor `WEIR`, so that
/// the document stays valid Ossie.
public record Extras(
    Optional<ZoneId> zone, List<SavedQuestion> questions, Optional<Snapshot> snapshot) {
  /// A question in words, with the arguments of `query_semantic_model` that answer it.
  ///
  /// @param rows the answer that a check expects, which agents are not shown, as it may be stale
  public record SavedQuestion(
      String text, JsonNode arguments, @JsonIgnore Optional<JsonNode> rows) {}

  /// A metric of states, not events: only the rows at one time of each period count. `over` is that
  /// time, as `DATASET.field`.
  public record Snapshot(String over, Take take) {
    public String dataset() {
      return over.substring(0, Math.max(0, over.indexOf('.')));
    }

    public String field() {
      return over.substring(over.indexOf('.') + 1);
    }
  }

  public enum Take {
    FIRST,
    LAST
  }

  /// The zone of that IANA name, in any letter case.
  public static Optional<ZoneId> zoneNamed(String name) {
    return ZoneId.getAvailableZoneIds().stream()
        .filter(name::equalsIgnoreCase)
        .filter(id -> !id.startsWith("SystemV"))
        .findFirst()
        .map(ZoneId::of);
  }

  /// Reads those of `owner`, which may have only the `known` keys: one that is ignored would change
  /// answers unseen.
  static Extras read(JsonNode owner, String place, List<String> known, Findings findings) {
    ObjectNode data = Json.object();
    for (JsonNode extension : owner.path("custom_extensions")) {
      if (extension.path("vendor_name").asString("").equalsIgnoreCase("WEIR")) {
        if (Json.unquoted(extension.path("data")) instanceof ObjectNode settings) {
          data.setAll(settings);
        } else {
          findings.error("%s: the data of its WEIR extension must be a JSON object.", place);
        }
      }
    }
    data.propertyNames().stream()
        .filter(key -> !known.contains(key))
        .forEach(
            key ->
                findings.error(
                    "%s has the unknown WEIR setting '%s'. It takes: %s.",
                    place, key, known.isEmpty() ? "none" : String.join(", ", known)));
    return new Extras(
        zone(data.path("time_zone"), findings),
        questions(data.path("questions"), findings),
        snapshot(data.path("snapshot"), place, findings));
  }

  private static Optional<ZoneId> zone(JsonNode name, Findings findings) {
    Optional<ZoneId> zone = name.isMissingNode() ? Optional.empty() : zoneNamed(name.asString(""));
    if (zone.isEmpty() && !name.isMissingNode()) {
      findings.error(
          "The model's time_zone %s is not an IANA name, such as Europe/Amsterdam.", name);
    }
    return zone;
  }

  private static List<SavedQuestion> questions(JsonNode list, Findings findings) {
    List<SavedQuestion> questions =
        list.valueStream()
            .map(
                question ->
                    new SavedQuestion(
                        question.path("text").asString(""),
                        question.path("arguments"),
                        question.optional("rows")))
            .toList();
    if ((!list.isArray() && !list.isMissingNode())
        || questions.stream()
            .anyMatch(question -> question.text().isBlank() || !question.arguments().isObject())) {
      findings.error(
          "The model's questions must be a list, each with a text and the arguments of"
              + " query_semantic_model.");
    }
    if (questions.stream()
        .flatMap(question -> question.rows().stream())
        .anyMatch(rows -> !rows.isArray() || !rows.valueStream().allMatch(JsonNode::isArray))) {
      findings.error("A saved question's rows must be a list of lists, as in its answer.");
    }
    return questions;
  }

  private static Optional<Snapshot> snapshot(JsonNode node, String place, Findings findings) {
    Optional<Take> take =
        Stream.of(Take.values())
            .filter(each -> each.name().equalsIgnoreCase(node.path("take").asString("last")))
            .findFirst();
    boolean isWellFormed =
        take.isPresent()
            && node.path("over").isString()
            && Set.of("over", "take").containsAll(node.propertyNames());
    if (!isWellFormed && !node.isMissingNode()) {
      findings.error(
          "%s: write its snapshot as {\"over\": \"DATASET.field\", \"take\": \"last\"}, or"
              + " \"first\".",
          place);
    }
    return isWellFormed
        ? Optional.of(new Snapshot(node.path("over").asString(), take.orElseThrow()))
        : Optional.empty();
  }
}
