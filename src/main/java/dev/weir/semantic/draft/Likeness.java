package dev.weir.semantic.draft;

import java.util.regex.Pattern;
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
  private static final Pattern AFTER_A_TABLE = Pattern.compile("of|from|to|at|in|\\d+");

  static Likeness of(End reference, End target) {
    Column column = reference.column();
    if (reference.equals(target) || column.subject().isEmpty()) {
      return NONE;
    }
    if (reference.table().equals(target.table())) {
      return withinOneTable(reference, target);
    }
    if (column.kind().hasDay()) {
      return target.isPrimary() && Vocabulary.CALENDAR.has(target.table().subject().last())
          ? IN_PART
          : NONE;
    }
    Likeness likeness = ofWords(column, target.table().subject(), target.column().subject());
    return likeness.suffices(reference, target) ? likeness : NONE;
  }

  private static Likeness withinOneTable(End reference, End target) {
    Words words = reference.column().words();
    Words table = reference.table().subject();
    boolean isOfPeople = Vocabulary.PERSON.has(table.last());
    boolean pointsUp =
        words.all().contains("parent")
            || (isOfPeople && (words.hasAny(Vocabulary.SUPERIOR) || words.last().equals("by")));
    boolean hasRole =
        !reference.hasOwnName()
            && reference.column().isNamedAsKey()
            && holds(reference.column().subject(), table);
    return target.isPrimary() && (pointsUp || hasRole) ? BY_ROLE : NONE;
  }

  private static Likeness ofWords(Column column, Words table, Words key) {
    Words subject = column.subject();
    if (isRunTogether(subject, table)) {
      return SAME_AS_TABLE;
    }
    if (subject.equals(key)) {
      return SAME_AS_KEY;
    }
    if (holds(subject, table)) {
      return HOLDS_TABLE;
    }
    if (endsWith(subject, key)) {
      return ENDS_AS_KEY;
    }
    String noun = subject.last().equals("via") ? subject.all().getFirst() : subject.last();
    if (abbreviates(noun, table) || abbreviates(noun, key)) {
      return IN_PART;
    }
    return column.words().hasAny(Vocabulary.AGENT) && Vocabulary.PERSON.has(table.last())
        ? BY_ROLE
        : NONE;
  }

  /// Whether so much likeness means anything between these two.
  private boolean suffices(End reference, End target) {
    Column column = reference.column();
    Column key = target.column();
    if (reference.isOwnKey()) {
      // As `territory_id` in employee_territories, which is named for another table more than its
      // own.
      return this == SAME_AS_TABLE
          && column.isNamedAsKey()
          && !isRunTogether(column.subject(), reference.table().subject());
    }
    // `track_number` counts within an album, where `track_id` refers to a track.
    String last = column.words().last();
    boolean mayOnlyCount =
        column.isWhole() && last.matches("no|nr|num|number") && !last.equals(key.words().last());
    if (this == SAME_AS_TABLE) {
      return !mayOnlyCount || 2 * column.span() >= key.span();
    }
    if (!target.isPrimary() && !key.isNamedAsKey()) {
      // Two tables that each have a `name` or a `flag` are not related by that.
      return this == HOLDS_TABLE;
    }
    if (!column.isWhole() || this == SAME_AS_KEY || this == BY_ROLE) {
      return true;
    }
    return !mayOnlyCount && (column.isNamedAsKey() || last.equals("via") || this == HOLDS_TABLE);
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
    int size = table.all().size();
    return endsWith(subject, table)
        || (size > 0
            && subject.all().size() > size
            && subject.all().subList(0, size).equals(table.all())
            && AFTER_A_TABLE.matcher(subject.all().get(size)).matches());
  }

  /// `cust` or `dept` for one word, and `cdemo` for `customer_demographics`.
  private static boolean abbreviates(String word, Words whole) {
    if (word.length() < SHORTEST_ABBREVIATION
        || whole.isEmpty()
        || (word.charAt(0) != whole.last().charAt(0)
            && word.charAt(0) != whole.all().getFirst().charAt(0))) {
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
