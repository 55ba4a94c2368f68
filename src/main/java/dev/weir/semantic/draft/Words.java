package dev.weir.semantic.draft;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A name as its lower-case words, whether it was written `ShipCity`, `ship_city` or `Ship city`.
record Words(List<String> all) {
  private static final Pattern BOUNDARY =
      Pattern.compile(
          "[^\\p{L}0-9]+|(?<=\\p{IsHan}|\\p{IsKatakana})(?=[a-zA-Z])|(?<=[a-z0-9])(?=[A-Z][a-zA-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})");

  /// Endings that are run into the word before them, as in `custkey` and `orderid`.
  private static final Pattern RUN_IN =
      Pattern.compile(
          "([a-z]{2,}?)(id|key|code|number|nummer|date|datum|price|cost|qty|quantity|amount|count|rate|year|name|(?<=acct)bal)");

  /// Words that only seem to have such an ending.
  private static final Pattern WHOLE =
      Pattern.compile(
          "(dis|ac|head)count|(up|candi|vali|man)date|(mode|sepa|accu|ope|gene|corpo)rate|(mon|tur|hoc|whis)key"
              + "|.*(paid|valid|oid|grid|bid|liquid|hybrid|solid|rapid|acid|fluid|lipid|covid|madrid|humid)|[ug]uid");

  Words {
    all = List.copyOf(all);
  }

  static Words of(String name) {
    String plain =
        Normalizer.normalize(
                name.replace("%", " pct ")
                    .replace("#", " no ")
                    .replace("€", " eur ")
                    .replace("£", " gbp ")
                    .replace("ß", "ss"),
                Normalizer.Form.NFKD)
            .replaceAll("\\p{M}|['’]", "");
    return new Words(
        BOUNDARY
            .splitAsStream(plain)
            .filter(word -> !word.isEmpty())
            .map(word -> word.toLowerCase(Locale.ROOT))
            .toList());
  }

  /// With the words parted that were run together, and without digits at the end of one.
  Words parted() {
    return new Words(
        all.stream()
            .map(word -> word.replaceFirst("(?<=[a-z]{2})\\d+$", ""))
            .flatMap(
                word -> {
                  Matcher parts = RUN_IN.matcher(word);
                  return parts.matches() && !WHOLE.matcher(word).matches()
                      ? Stream.of(parts.group(1), parts.group(2))
                      : Stream.of(word);
                })
            .toList());
  }

  Words withoutNumbers() {
    return new Words(all.stream().filter(word -> !word.matches("\\d+")).toList());
  }

  Words singular() {
    return new Words(all.stream().map(Words::singular).toList());
  }

  /// Need not be the dictionary's form, as long as both numbers of a word come to the same.
  private static String singular(String word) {
    if (word.equals("people")) {
      return "person";
    }
    if (word.matches(".{2,}ies?")) {
      return word.replaceFirst("ies?$", "y");
    }
    if (word.matches(".*(ss|x|ch|sh|stat?us|^bus)es")) {
      return word.substring(0, word.length() - 2);
    }
    return isPlural(word) ? word.substring(0, word.length() - 1) : word;
  }

  static boolean isPlural(String word) {
    return word.matches("[a-z]{2,}[^isu]s|skus|menus");
  }

  Words without(Vocabulary vocabulary) {
    return new Words(all.stream().filter(word -> !vocabulary.has(word)).toList());
  }

  Words from(int start) {
    return new Words(all.subList(start, all.size()));
  }

  boolean hasAny(Vocabulary vocabulary) {
    return all.stream().anyMatch(vocabulary::has);
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /// Empty if there is no word.
  String last() {
    return all.isEmpty() ? "" : all.getLast();
  }

  String joined(String separator) {
    return String.join(separator, all);
  }
}
