package dev.weir.semantic.draft;

import java.util.stream.Collectors;

/// How well a column's name says that it refers to a table, from worst to best.
enum Likeness {
  NONE,
  /// `support_rep_id` for employees, or `parent_id` for its own table.
  BY_ROLE,
  /// `dept_no` for departments, or `type_id` for media_types.
  IN_PART,
  /// `bill_cdemo_sk` for the key `demo_sk`.
  ENDS_AS_KEY,
  /// `ship_city_id` for cities.
  HOLDS_TABLE,
  /// `iata` for the key `iata`.
  SAME_AS_KEY,
  /// `customer_id` for customers.
  SAME_AS_TABLE;

  private static final int SHORTEST_ABBREVIATION = 3;

  static Likeness of(Profile from, Column column, Profile to, Column key) {
    Words subject = column.subject();
    Words table = to.subject();
    if (subject.isEmpty()) {
      return NONE;
    }
    if (from.equals(to)) {
      return column.words().hasAny(Vocabulary.SUPERIOR)
          ? HOLDS_TABLE
          : holds(subject, table) && column.isNamedAsKey() ? IN_PART : NONE;
    }
    if (isRunTogether(subject, table)
        || column.words().joined("").equals(table.joined("") + "id")) {
      return SAME_AS_TABLE;
    }
    if (subject.equals(key.subject())) {
      return SAME_AS_KEY;
    }
    if (holds(subject, table)) {
      return HOLDS_TABLE;
    }
    if (endsWith(subject, key.subject())) {
      return ENDS_AS_KEY;
    }
    if (abbreviates(subject.last(), table)
        || abbreviates(subject.last(), key.subject())
        || subject.last().equals(table.last())
        || (subject.all().size() == 2
            && subject.last().equals("via")
            && abbreviates(subject.all().getFirst(), table))) {
      return IN_PART;
    }
    return column.words().hasAny(Vocabulary.AGENT) && Vocabulary.PERSON.has(table.last())
        ? BY_ROLE
        : NONE;
  }

  /// Whether the name leaves little doubt, so that even many orphans do not refute it.
  boolean isStrong() {
    return compareTo(HOLDS_TABLE) >= 0;
  }

  /// Whether a column's subject is the table's, whole or cut short.
  static boolean isSameThing(Words subject, Words table) {
    return isRunTogether(subject, table)
        || endsWith(table, subject)
        || (subject.all().size() == 1 && abbreviates(subject.last(), table));
  }

  static boolean endsWith(Words words, Words end) {
    int start = words.all().size() - end.all().size();
    return !end.isEmpty() && start >= 0 && words.from(start).equals(end);
  }

  private static boolean isRunTogether(Words one, Words other) {
    return one.joined("").equals(other.joined(""));
  }

  /// A role comes before the table's name, or after it with a preposition: `country_of_birth`.
  /// `customer_type` is about types.
  private static boolean holds(Words subject, Words table) {
    return endsWith(subject, table)
        || (!table.isEmpty()
            && subject.joined(" ").matches(table.joined(" ") + " (of|from|to|at|in|\\d+)\\b.*"));
  }

  /// `cust` or `dept` for one word, and `cdemo` for `customer_demographics`.
  private static boolean abbreviates(String word, Words whole) {
    if (word.length() < SHORTEST_ABBREVIATION || whole.isEmpty()) {
      return false;
    }
    String last = whole.last();
    String initials =
        whole.all().stream()
            .limit(whole.all().size() - 1L)
            .map(each -> each.substring(0, 1))
            .collect(Collectors.joining());
    return last.startsWith(word)
        || (word.matches(".[aeiou]?[^aeiou]{2,}")
            && last.matches(String.join(".*", word.split(""))))
        || (word.startsWith(initials)
            && word.length() - initials.length() >= SHORTEST_ABBREVIATION
            && last.startsWith(word.substring(initials.length())));
  }
}
