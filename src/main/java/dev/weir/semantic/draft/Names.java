package dev.weir.semantic.draft;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/// Hands out names that a model allows, each once, whatever its letter case.
final class Names {
  private static final int LONGEST = 100;

  private final Set<String> taken = new HashSet<>();

  /// `fallback` stands in for a name without a Latin letter or a digit, and leads one that starts
  /// with a digit.
  String take(String wanted, String fallback) {
    String plain =
        Words.of(wanted).all().stream()
            .map(word -> word.replaceAll("\\W", ""))
            .filter(word -> !word.isEmpty())
            .collect(Collectors.joining("_"));
    String whole =
        plain.isEmpty()
            ? fallback
            : Character.isDigit(plain.charAt(0)) ? fallback + "_" + plain : plain;
    String stem = whole.substring(0, Math.min(whole.length(), LONGEST));
    String name = stem;
    for (int number = 2; !taken.add(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }
}
