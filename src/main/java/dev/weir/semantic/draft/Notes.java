package dev.weir.semantic.draft;

import com.google.errorprone.annotations.FormatMethod;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/// What the data's owner should know of a draft: what it leaves out, and why.
final class Notes {
  private static final int MOST_LISTED = 12;

  private final Set<String> notes = new LinkedHashSet<>();

  @FormatMethod
  void add(String format, Object... arguments) {
    notes.add(String.format(Locale.ROOT, format, arguments));
  }

  /// Says nothing if there are no items.
  void addList(String lead, List<String> items) {
    if (!items.isEmpty()) {
      add(
          "%s: %s%s.",
          lead,
          items.stream().limit(MOST_LISTED).collect(Collectors.joining(", ")),
          items.size() > MOST_LISTED ? " and " + (items.size() - MOST_LISTED) + " more" : "");
    }
  }

  List<String> all() {
    return List.copyOf(notes);
  }
}
