package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// A tool's answer as a person reads it: its rows as a table with the other facts below, or else
/// indented JSON.
public final class AnswerText {
  private AnswerText() {}

  /// The text ends with a line break.
  static String of(JsonNode answer) {
    String rowsKey = Stream.of("rows", "data").filter(answer::has).findFirst().orElse("values");
    JsonNode rows = answer.path(rowsKey);
    List<String> headings =
        headings(answer.has("data") ? answer.at("/schema/fields") : answer.path("columns"), rows);
    if (!rows.isArray()
        || headings.isEmpty()
        || !rows.valueStream().allMatch(JsonNode::isContainer)) {
      return answer
          .toPrettyString()
          .lines()
          .map(line -> TextTable.printable(line) + "\n")
          .collect(joining());
    }
    String facts =
        answer
            .propertyStream()
            .filter(
                fact ->
                    !Set.of("columns", "data_details", rowsKey).contains(fact.getKey())
                        && !fact.getValue().has("fields"))
            .filter(fact -> saysSomething(fact.getValue()))
            .map(fact -> TextTable.printable(fact.getKey() + ": " + text(fact.getValue())) + "\n")
            .collect(joining());
    String table =
        TextTable.of(headings, rows.valueStream().map(row -> cells(row, headings)).toList());
    return facts.isEmpty() ? table : table + "\n" + facts;
  }

  private static List<String> headings(JsonNode columns, JsonNode rows) {
    if (columns.isArray()) {
      return columns
          .valueStream()
          .map(column -> text(column.isObject() ? column.path("name") : column))
          .toList();
    }
    return rows.valueStream().flatMap(row -> row.propertyNames().stream()).distinct().toList();
  }

  private static List<String> cells(JsonNode row, List<String> headings) {
    return IntStream.range(0, headings.size())
        .mapToObj(column -> text(row.isArray() ? row.path(column) : row.path(headings.get(column))))
        .toList();
  }

  private static boolean saysSomething(JsonNode value) {
    return value.isContainer() ? !value.isEmpty() : !value.isNull();
  }

  private static String text(JsonNode value) {
    if (value.isNull()) {
      return "NULL";
    }
    return value.isString() ? value.asString() : value.toString();
  }
}
