package dev.weir.faults;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/// A request, and the [Facts] that it sets. The facts are worked out by the test, never by Weir.
record Change(Request request, Map<String, String> effects) {
  /// The effect on a fact that the change removes.
  static final String GONE = "(gone)";

  SortedMap<String, String> appliedTo(Map<String, String> facts) {
    SortedMap<String, String> after = new TreeMap<>(facts);
    after.putAll(effects);
    after.values().removeIf(GONE::equals);
    return after;
  }
}
