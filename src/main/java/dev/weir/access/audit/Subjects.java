package dev.weir.access.audit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Picks from a call's arguments the names of the things it is about. All else may be data.
public final class Subjects {
  private static final int LONGEST = 300;

  private static final List<String> NAMING =
      List.of(
          "database",
          "namespace",
          "table",
          "view",
          "model",
          "metrics",
          "field",
          "name",
          "share",
          "team",
          "recipient_team",
          "user",
          "username",
          "principal",
          "dataset",
          "uri",
          "grid_uri",
          "polygons",
          "points",
          "path",
          "table_name",
          "table_handle");

  /// A URL's password, and its query, which may hold a signature.
  private static final Pattern SECRET_PARTS =
      Pattern.compile("(?<=://)[^/]*@|[?#].*", Pattern.DOTALL);

  /// Polygons may be given as they are, in place of a file's name.
  private static final Pattern INLINE_DATA = Pattern.compile("\\s*([{\\[]|\\w+[\\s\\w]*\\()");

  private Subjects() {}

  public static Map<String, String> of(JsonNode arguments) {
    Map<String, String> subjects = new LinkedHashMap<>();
    for (String key : NAMING) {
      if (!arguments.has(key)) {
        continue;
      }
      String text = text(arguments.path(key), key.equals("namespace") ? "." : ",");
      if (!text.isEmpty() && !INLINE_DATA.matcher(text).lookingAt()) {
        subjects.put(key, text.contains("://") ? SECRET_PARTS.matcher(text).replaceAll("") : text);
      }
    }
    return subjects;
  }

  /// As the control database can hold it.
  static String storable(String text) {
    return (text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text)
        .replace('\0', '\uFFFD');
  }

  private static String text(JsonNode value, String separator) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(JsonNode::isString)
        .map(JsonNode::asString)
        .collect(Collectors.joining(separator));
  }
}
