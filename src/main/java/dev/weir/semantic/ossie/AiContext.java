package dev.weir.semantic.ossie;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// What a model's author wants agents to know, by key. Plain text stands for `instructions`.
public record AiContext(SequencedMap<String, List<String>> entries) {
  public record Note(String label, String value) {}

  static AiContext of(JsonNode node) {
    SequencedMap<String, List<String>> entries = new LinkedHashMap<>();
    if (node.isString()) {
      entries.put("instructions", List.of(node.asString()));
    }
    node.forEachEntry(
        (key, value) ->
            entries.put(
                key,
                (value.isArray() ? value.valueStream() : Stream.of(value))
                    .map(item -> item.isContainer() ? item.toString() : item.asString(""))
                    .toList()));
    return new AiContext(entries);
  }

  String instructions() {
    return String.join(" ", entries.getOrDefault("instructions", List.of())).strip();
  }

  public List<String> synonyms() {
    return entries.getOrDefault("synonyms", List.of());
  }

  public List<String> examples() {
    return entries.getOrDefault("examples", List.of());
  }

  AiContext withoutExamples() {
    SequencedMap<String, List<String>> rest = new LinkedHashMap<>(entries);
    rest.remove("examples");
    return new AiContext(rest);
  }

  public List<Note> notes() {
    return entries.entrySet().stream()
        .map(
            entry ->
                new Note(
                    entry.getKey().isEmpty()
                        ? ""
                        : entry.getKey().substring(0, 1).toUpperCase(Locale.ROOT)
                            + entry.getKey().substring(1),
                    String.join(", ", entry.getValue())))
        .toList();
  }
}
