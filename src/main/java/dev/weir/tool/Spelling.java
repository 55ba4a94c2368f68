package dev.weir.tool;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/// Finds the names that a misspelt one was meant to be.
public final class Spelling {
  private static final int MOST_SUGGESTIONS = 3;
  private static final int LONGEST_NAME = 256;

  private Spelling() {}

  /// The candidates within a few slips of `name`, in any letter case, nearest first.
  public static List<String> closest(String name, Collection<String> candidates) {
    if (name.length() > LONGEST_NAME) {
      return List.of();
    }
    record Near(String candidate, int slips) {}
    String wanted = name.toLowerCase(Locale.ROOT);
    int allowed = Math.max(1, wanted.length() / 3);
    return candidates.stream()
        .filter(candidate -> Math.abs(candidate.length() - wanted.length()) <= allowed)
        .map(candidate -> new Near(candidate, slips(wanted, candidate.toLowerCase(Locale.ROOT))))
        .filter(near -> near.slips() <= allowed)
        .sorted(Comparator.comparingInt(Near::slips))
        .limit(MOST_SUGGESTIONS)
        .map(Near::candidate)
        .toList();
  }

  /// Edit distance in which two swapped neighbours count as one slip.
  private static int slips(String from, String to) {
    int[][] distance = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          distance[i][j] = i + j;
          continue;
        }
        int replace = distance[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        distance[i][j] = Math.min(replace, Math.min(distance[i - 1][j], distance[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          distance[i][j] = Math.min(distance[i][j], distance[i - 2][j - 2] + 1);
        }
      }
    }
    return distance[from.length()][to.length()];
  }
}
