package dev.weir.access.audit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Picks from a call's arguments the names of the things it is about. All else may be data.
public final class Subjects {
  private static final int LONGEST = 300;

  /// Room for all of a user's teams, or a share's objects.
  private static final int LONGEST_GRANTS = 5000;

  private static final List<String> NAMING =
      List.of(
          "database",
          "namespace",
          "table",
          "tables",
          "view",
          "model",
          "metrics",
          "field",
          "name",
          "share",
          "objects",
          "team",
          "recipient_team",
          "user",
          "memberships",
          "username",
          "principal",
          "dataset",
          "uri",
          "grid_uri",
          "polygons",
          "points_table",
          "path",
          "table_name",
          "table_handle");

  /// Where callers also put the thing itself, rightly or not, in place of its name.
  private static final Set<String> MAY_BE_INLINE =
      Set.of("model", "name", "polygons", "points_table");

  /// JSON, several lines, a geometry as text, or SQL.
  private static final Pattern INLINE =
      Pattern.compile(
          "^\\s*[{\\[(]|\\n|\\(\\s*[-+.\\d]+\\s|^\\s*(select|from|with)\\s(?!.*\\.[a-z]+$)",
          Pattern.CASE_INSENSITIVE);

  /// A URL's password, and its query, which may hold a signature.
  private static final Pattern SECRET_PARTS =
      Pattern.compile("(?<=://)[^/]*@|[?#].*", Pattern.DOTALL);

  private Subjects() {}

  public static Map<String, String> of(JsonNode arguments) {
    Map<String, String> subjects = new LinkedHashMap<>();
    for (String key : NAMING) {
      if (!arguments.has(key)) {
        continue;
      }
      String text = text(key, arguments.path(key));
      if (!text.isEmpty() && !(MAY_BE_INLINE.contains(key) && INLINE.matcher(text).find())) {
        subjects.put(key, text.contains("://") ? SECRET_PARTS.matcher(text).replaceAll("") : text);
      }
    }
    return subjects;
  }

  /// As the control database can hold it.
  static String storable(String key, String text) {
    int longest = key.equals("objects") || key.equals("memberships") ? LONGEST_GRANTS : LONGEST;
    return (text.length() > longest ? text.substring(0, longest) + "…" : text)
        .replace('\0', '\uFFFD');
  }

  static String storable(String text) {
    return storable("", text);
  }

  private static String text(String key, JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .map(item -> item(key, item))
        .filter(text -> !text.isBlank())
        .collect(Collectors.joining(key.equals("namespace") ? "." : ","));
  }

  private static String item(String key, JsonNode item) {
    return switch (key) {
      case "memberships" -> text("", item.path("team")) + " " + text("", item.path("role"));
      case "objects" ->
          "%s %s.%s"
              .formatted(
                  text("", item.path("kind")),
                  text("namespace", item.path("namespace")),
                  text("", item.path("name")));
      default -> item.stringValueOpt().orElse("");
    };
  }
}
