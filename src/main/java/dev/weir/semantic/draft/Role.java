package dev.weir.semantic.draft;

import dev.weir.semantic.expression.ValueType.Kind;
import java.util.Optional;

/// What a column is for, by its name and its values. A number is summed only where something speaks
/// for that: a wrong sum looks like an answer, and a missing one is soon added.
enum Role {
  IDENTIFIER,
  CATEGORY,
  TIME,
  /// A year, a month or the like, as a number.
  PERIOD,
  /// Adds up over any rows.
  AMOUNT,
  /// Adds up at one time, as stock does.
  STATE,
  /// A price, a rate or a score, which is only averaged.
  LEVEL,
  COORDINATE,
  PROSE,
  PRIVATE,
  /// A whole number of which neither the name nor the values say what it is.
  UNCLEAR;

  private static final int LONGEST_CATEGORY = 200;
  private static final int FEW_VALUES = 50;
  private static final int WIDE_RANGE = 20;

  /// A count that never passes this describes a thing, as its doors or bedrooms do.
  private static final int MOST_FEATURES = 16;

  boolean isMeasure() {
    return this == AMOUNT || this == STATE || this == LEVEL || this == COORDINATE;
  }

  static Role of(Profile table, Column column) {
    if (column.kind().hasDay() || column.kind() == Kind.TIME) {
      return TIME;
    }
    if (column.kind() == Kind.BOOLEAN) {
      return CATEGORY;
    }
    if (column.isNamedAsKey() || column.kind() == Kind.UUID) {
      return column.isNumber() && !column.isWhole() ? UNCLEAR : IDENTIFIER;
    }
    if (Vocabulary.PRIVATE.has(column.words().last())
        || (!column.isNumber() && column.words().hasAny(Vocabulary.PRIVATE))) {
      return PRIVATE;
    }
    if (column.isNumber()) {
      return ofNumber(table, column);
    }
    boolean isProse =
        Vocabulary.PROSE.has(column.words().last()) && column.values().distinct() > FEW_VALUES;
    return isProse || column.values().greatest() > LONGEST_CATEGORY ? PROSE : CATEGORY;
  }

  private static Role ofNumber(Profile table, Column column) {
    Words words = column.words();
    if (words.singular().hasAny(Vocabulary.RATE) && !endsInMinutes(words)) {
      return LEVEL;
    }
    if (isPeriod(column)) {
      return PERIOD;
    }
    Role role = byName(column).orElseGet(() -> byValues(column));
    if (role != AMOUNT) {
      return role;
    }
    if (isFraction(column) || isPerPiece(table, column) || isPerHead(table, column)) {
      return LEVEL;
    }
    return words.hasAny(Vocabulary.STATE) || table.subject().hasAny(Vocabulary.STATE)
        ? STATE
        : AMOUNT;
  }

  /// The last word that means something decides: `tax_class` is a class, and `class_fee` a fee.
  private static Optional<Role> byName(Column column) {
    Words words = column.words();
    if (words.all().size() > 1
        && (Vocabulary.KEY.has(words.all().getFirst()) || words.all().getFirst().equals("n"))) {
      return Optional.of(AMOUNT);
    }
    for (String word : words.all().reversed()) {
      if (Vocabulary.COORDINATE.has(word) && (word.length() > 1 || words.all().size() == 1)) {
        return Optional.of(COORDINATE);
      } else if (Vocabulary.KEY.has(word)) {
        return Optional.of(IDENTIFIER);
      } else if (Vocabulary.LABEL.has(word) && !words.hasAny(Vocabulary.TOTAL)) {
        return Optional.of(column.isWhole() ? CATEGORY : LEVEL);
      } else if (Vocabulary.LEVEL.has(word)) {
        return Optional.of(words.hasAny(Vocabulary.TOTAL) ? AMOUNT : LEVEL);
      } else if (Vocabulary.AMOUNT.has(word)
          || Vocabulary.TOTAL.has(word)
          || Vocabulary.STATE.has(word)) {
        return Optional.of(column.isWhole() && !isAboutAmount(words, word) ? UNCLEAR : AMOUNT);
      }
    }
    if (words.hasAny(Vocabulary.CURRENCY) || words.hasAny(Vocabulary.MEASURE)) {
      return Optional.of(words.hasAny(Vocabulary.CURRENCY) ? AMOUNT : LEVEL);
    }
    // A plural counts things: passengers, clicks, hours.
    if (!Words.isPlural(words.last())) {
      return Optional.empty();
    }
    String thing = words.singular().last();
    if (Vocabulary.KEY.has(thing)
        || Vocabulary.COORDINATE.has(thing)
        || Vocabulary.LABEL.has(thing)) {
      return Optional.of(UNCLEAR);
    }
    boolean isFeature =
        column.isWhole()
            && column.isWithin(0, MOST_FEATURES)
            && !Vocabulary.TALLY.has(thing)
            && !Vocabulary.AMOUNT.has(thing)
            && !thing.equals("point");
    return Optional.of(
        isFeature || (Vocabulary.LEVEL.has(thing) && !thing.equals("point")) || thing.equals("year")
            ? LEVEL
            : AMOUNT);
  }

  /// Whether the words after an amount's only say which amount, or in what unit.
  private static boolean isAboutAmount(Words words, String amount) {
    Words rest =
        words
            .from(words.all().lastIndexOf(amount) + 1)
            .withoutNumbers()
            .without(Vocabulary.CURRENCY)
            .without(Vocabulary.MEASURE);
    return rest.isEmpty()
        || words.hasAny(Vocabulary.QUANTIFIER)
        || Words.isPlural(rest.last())
        || rest.last().matches("min|q\\d|.{3,}ed")
        || Vocabulary.PERIOD.has(rest.last());
  }

  private static Role byValues(Column column) {
    if (column.isWhole()) {
      return column.isWithin(0, 1) ? CATEGORY : UNCLEAR;
    }
    // Sums of money have cents and differ widely, which readings and prices of one thing do not.
    boolean isLikeMoney =
        column.values().decimals() <= 2
            && !column.isWithin(-180, 180)
            && column.values().greatest() > WIDE_RANGE * Math.max(0, column.values().least());
    return isLikeMoney ? AMOUNT : LEVEL;
  }

  /// `sales_year` is one, and `sales_last_year` is not.
  private static boolean isPeriod(Column column) {
    boolean looksLikeOne =
        column.isWithin(1800, 2100)
            || column.isWithin(190_001, 210_012)
            || column.isWithin(19_000_101, 21_001_231);
    boolean isNamedAsAmount =
        column.words().hasAny(Vocabulary.AMOUNT) || column.words().hasAny(Vocabulary.TOTAL);
    boolean isNamedAsOne =
        column.words().hasAny(Vocabulary.PERIOD) && !Words.isPlural(column.words().last());
    return column.isWhole()
        && column.values().filled() > 0
        && (isNamedAsAmount
            ? Vocabulary.PERIOD.has(column.words().last())
                && (looksLikeOne || column.isWithin(0, 53))
            : isNamedAsOne
                || (looksLikeOne
                    && !Words.isPlural(column.words().last())
                    && !column.words().hasAny(Vocabulary.LEVEL)));
  }

  /// `duration_min`, where `min` is no minimum.
  private static boolean endsInMinutes(Words words) {
    return words.last().equals("min")
        && (words.all().contains("duration") || words.all().contains("delay"));
  }

  /// A discount or a tax that never passes 1 is a rate, as is a discount in whole percents.
  private static boolean isFraction(Column column) {
    return column.isWhole()
        ? column.words().last().equals("discount") && column.isWithin(0, 100)
        : column.isWithin(-1, 1);
  }

  /// `income` beside `age` or `population`.
  private static boolean isPerHead(Profile table, Column column) {
    return column.words().hasAny(Vocabulary.PER_HEAD)
        && !column.words().hasAny(Vocabulary.TOTAL)
        && table.columns().stream().anyMatch(other -> other.words().hasAny(Vocabulary.TRAIT));
  }

  /// `unit_cost`, a cost in a list of products, or `cost` beside `total_cost`.
  private static boolean isPerPiece(Profile table, Column column) {
    Words words = column.words();
    if (words.hasAny(Vocabulary.TOTAL)) {
      return false;
    }
    boolean isCost = words.last().equals("cost");
    boolean isCatalogue =
        table.subject().all().size() == 1 && table.subject().hasAny(Vocabulary.WARE);
    return words.all().contains("unit")
        || (isCatalogue && (isCost || words.all().contains("weight")))
        || (isCost
            && table.columns().stream()
                .map(Column::words)
                .anyMatch(
                    other ->
                        !other.equals(words) && other.without(Vocabulary.TOTAL).equals(words)));
  }
}
