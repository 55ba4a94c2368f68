package dev.weir.engine;

import java.util.ArrayList;
import java.util.List;

/// A type as DuckDB spells it, taken apart as far as reading and writing its values needs.
record DuckType(String spelling) {
  /// `STRUCT` for `STRUCT(a INTEGER)`, and `LIST` for any list or array.
  String kind() {
    int open = spelling.indexOf('(');
    return spelling.endsWith("]") ? "LIST" : open < 0 ? spelling : spelling.substring(0, open);
  }

  /// The type of a list's items, a struct's or tuple's field, or a map's key (0) or value (1). What
  /// a `VARIANT` or `UNION` holds is only known from the value.
  DuckType member(int index) {
    return switch (kind()) {
      case "LIST" -> new DuckType(spelling.substring(0, spelling.lastIndexOf('[')));
      case "MAP", "TUPLE" -> new DuckType(split(inner(), ',').get(index).strip());
      case "STRUCT" -> {
        List<String> words = split(split(inner(), ',').get(index).strip(), ' ');
        yield new DuckType(String.join(" ", words.subList(1, words.size())));
      }
      default -> this;
    };
  }

  private String inner() {
    return spelling.substring(spelling.indexOf('(') + 1, spelling.length() - 1);
  }

  /// Splits at each separator that is outside quotes and brackets.
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      if (quote != 0) {
        quote = next == quote ? 0 : quote;
      } else if (next == '"' || next == '\'') {
        quote = next;
      } else if (next == '(' || next == ')') {
        depth += next == '(' ? 1 : -1;
      } else if (next == separator && depth == 0) {
        parts.add(text.substring(start, index));
        start = index + 1;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }
}
