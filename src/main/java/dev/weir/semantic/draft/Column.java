package dev.weir.semantic.draft;

import dev.weir.semantic.duckdb.Profiling.Statistics;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType.Kind;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// A column, or a member of a struct, and what it holds.
///
/// @param field its name in the model
/// @param words those of its name, without a prefix that all its table's columns have
/// @param subject the thing that it names: `customer` for `customer_id`, and nothing for `id`
record Column(
    Expression.Stored stored,
    String field,
    Words words,
    Words subject,
    Kind kind,
    String doc,
    Statistics values) {
  private static final int LONGEST_KEY = 128;

  /// Columns can be joined only within a family.
  enum Family {
    WHOLE,
    TEXT,
    UUID,
    DATE,
    INSTANT,
    NONE
  }

  Column(
      Expression.Stored stored,
      String field,
      Words words,
      Kind kind,
      String doc,
      Statistics values) {
    this(stored, field, words, words.without(Vocabulary.KEY).singular(), kind, doc, values);
  }

  List<String> path() {
    return Stream.concat(Stream.of(stored.column()), stored.members().stream()).toList();
  }

  /// As its table spells it.
  String name() {
    return String.join(".", path());
  }

  boolean isNumber() {
    return switch (kind) {
      case INT, LONG, HUGE, DECIMAL, FLOAT, DOUBLE -> true;
      default -> false;
    };
  }

  /// Also for floats, as which many tools write a column of integers that has gaps.
  boolean isWhole() {
    return isNumber() && values.decimals() == 0;
  }

  Family family() {
    return switch (kind) {
      case TEXT -> values.greatest() <= LONGEST_KEY ? Family.TEXT : Family.NONE;
      case UUID -> Family.UUID;
      case DATE -> Family.DATE;
      default -> kind.hasDay() ? Family.INSTANT : isWhole() ? Family.WHOLE : Family.NONE;
    };
  }

  /// As in `customer_id` and `id_customer`, and not `number_of_items` or `num_items`.
  boolean isNamedAsKey() {
    List<String> all = words.all();
    return Vocabulary.KEY.has(words.last())
        || (all.size() > 1
            && Vocabulary.KEY.has(all.getFirst())
            && !all.contains("of")
            && !Words.isPlural(words.last()));
  }

  /// How many whole numbers lie in its range.
  double span() {
    return values.greatest() - values.least() + 1;
  }

  boolean isWithin(double least, double greatest) {
    return values.least() >= least && values.greatest() <= greatest;
  }

  static List<String> fields(List<Column> columns) {
    return columns.stream().map(Column::field).toList();
  }
}
