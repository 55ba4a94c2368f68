package dev.weir.semantic.trino;

import static dev.weir.semantic.sql.Syntax.call;
import static dev.weir.semantic.sql.Syntax.standard;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Writes operators and row functions: comparisons and choices here, and the others by their
/// subject.
final class Functions {
  /// Text gives way to any type, and a narrower type to a wider one.
  private static final Comparator<ValueType> BY_WIDTH =
      Comparator.comparing((ValueType type) -> type.kind() != Kind.TEXT)
          .thenComparing(ValueType::kind);

  private Functions() {}

  static Sql of(Term term) {
    return switch (term.function()) {
      case AND, OR, NOT -> standard(term.function(), all(term.arguments(), Kind.BOOLEAN.type()));
      case IS_NULL, IS_NOT_NULL -> standard(term.function(), term.argument(0).sql());
      case EQUAL,
          NOT_EQUAL,
          LESS,
          AT_MOST,
          GREATER,
          AT_LEAST,
          BETWEEN,
          IN,
          DISTINCT,
          NOT_DISTINCT ->
          compare(term.function(), term.arguments());
      case CASE, COALESCE, NVL2, ZEROIFNULL, NULLIF, NULLIFZERO, GREATEST, LEAST -> choose(term);
      case PLUS, MINUS ->
          term.arguments().stream().anyMatch(Times::isTime) ? Times.of(term) : Numbers.of(term);
      case TIMES,
          DIVIDE,
          DIVIDE_WHOLE,
          MOD,
          ABS,
          ROUND,
          FLOOR,
          CEIL,
          TRUNC,
          SIGN,
          POWER,
          SQRT,
          EXP,
          LN,
          LOG,
          LOG10,
          SIN,
          COS,
          TAN,
          ASIN,
          ACOS,
          ATAN,
          ATAN2,
          RADIANS,
          DEGREES,
          PI ->
          Numbers.of(term);
      case APPEND,
          LIKE,
          NOT_LIKE,
          ILIKE,
          NOT_ILIKE,
          CONCAT,
          LENGTH,
          LOWER,
          UPPER,
          TRIM,
          LTRIM,
          RTRIM,
          LEFT,
          RIGHT,
          SUBSTRING,
          REPLACE,
          SPLIT_PART,
          POSITION,
          CHARINDEX,
          CONTAINS,
          STARTS_WITH,
          ENDS_WITH ->
          Texts.of(term);
      case REGEXP_LIKE, REGEXP_EXTRACT, REGEXP_REPLACE, REGEXP_COUNT -> Patterns.of(term);
      case YEAR,
          QUARTER,
          MONTH,
          DAY,
          DAYOFYEAR,
          HOUR,
          MINUTE,
          SECOND,
          EPOCH,
          STRFTIME,
          TO_DATE,
          TO_TIMESTAMP,
          DATE_PART,
          START_OF,
          DATE_DIFF,
          DATE_ADD,
          AT_TIME_ZONE,
          DATE_TRUNC,
          WALL_CLOCK_UTC ->
          Times.of(term);
      case TO_YEARS,
          TO_QUARTERS,
          TO_MONTHS,
          TO_WEEKS,
          TO_DAYS,
          TO_HOURS,
          TO_MINUTES,
          TO_SECONDS,
          TO_MILLISECONDS ->
          throw Term.unsupported("an INTERVAL that is not added to a time");
      case CURRENT_DATE, CURRENT_TIME, CURRENT_TIMESTAMP, IN_MICROS ->
          throw Term.unsupported(term.function().name());
    };
  }

  static Sql[] all(List<Term> terms, ValueType type) {
    return terms.stream().map(each -> each.as(type)).toArray(Sql[]::new);
  }

  private static Sql compare(Scalar test, List<Term> operands) {
    List<Term> typed = operands.stream().filter(each -> !each.isUntyped()).toList();
    Optional<ValueType> common = typed.stream().map(Term::type).max(BY_WIDTH);
    // Trino widens exact numbers and times by itself, and can then still leave out files by them.
    Sql[] of =
        operands.stream()
            .map(
                each ->
                    common.isEmpty()
                            || (!each.isUntyped() && widens(each.kind(), common.get().kind()))
                        ? each.sql()
                        : each.as(common.get()))
            .toArray(Sql[]::new);
    if (common.filter(type -> Casts.isFloating(type.kind())).isPresent()) {
      return compareFloating(test, of);
    }
    Sql plain = standard(test, of);
    boolean matchesGroups =
        test == Scalar.NOT_DISTINCT
            && operands.stream().allMatch(each -> each.expression() instanceof Expression.Cell);
    // Trino joins by hashing only on an equality, and would otherwise try each pair of groups.
    return matchesGroups && common.filter(type -> type.kind() != Kind.OTHER).isPresent()
        ? Sql.of(
            "coalesce(CAST(%s AS VARCHAR), '') = coalesce(CAST(%s AS VARCHAR), '') AND %s",
            of[0], of[1], plain)
        : plain;
  }

  private static boolean widens(Kind kind, Kind common) {
    return (Casts.isExact(kind) && Casts.isExact(common)) || (kind.hasDay() && common.hasDay());
  }

  /// In DuckDB, NaN equals itself and is greater than any number. In Trino it is neither.
  private static Sql compareFloating(Scalar test, Sql... of) {
    return switch (test) {
      case EQUAL -> Sql.of("(%s = %s OR (is_nan(%s) AND is_nan(%s)))", of[0], of[1], of[0], of[1]);
      case GREATER ->
          Sql.of("(%s > %s OR (is_nan(%s) AND NOT is_nan(%s)))", of[0], of[1], of[0], of[1]);
      case LESS -> compareFloating(Scalar.GREATER, of[1], of[0]);
      case NOT_EQUAL -> standard(Scalar.NOT, compareFloating(Scalar.EQUAL, of));
      case AT_MOST -> standard(Scalar.NOT, compareFloating(Scalar.GREATER, of));
      case AT_LEAST -> standard(Scalar.NOT, compareFloating(Scalar.LESS, of));
      case BETWEEN ->
          standard(
              Scalar.AND,
              compareFloating(Scalar.AT_LEAST, of[0], of[1]),
              compareFloating(Scalar.AT_MOST, of[0], of[2]));
      case IN ->
          standard(
              Scalar.OR,
              Stream.of(of)
                  .skip(1)
                  .map(each -> compareFloating(Scalar.EQUAL, of[0], each))
                  .toArray(Sql[]::new));
      default -> standard(test, of);
    };
  }

  private static Sql choose(Term term) {
    List<Term> of = term.arguments();
    ValueType type = term.type();
    return switch (term.function()) {
      case CASE ->
          standard(
              Scalar.CASE,
              IntStream.range(0, of.size())
                  .mapToObj(
                      index ->
                          of.get(index)
                              .as(
                                  index % 2 == 0 && index < of.size() - 1
                                      ? Kind.BOOLEAN.type()
                                      : type))
                  .toArray(Sql[]::new));
      case NVL2 -> standard(Scalar.NVL2, of.get(0).sql(), of.get(1).as(type), of.get(2).as(type));
      case ZEROIFNULL, NULLIFZERO -> Casts.cast(standard(term.function(), all(of, type)), type);
      case NULLIF ->
          of.getLast().constantInteger().isPresent() && Casts.isExact(type.kind())
              ? call("nullif", of.getFirst().sql(), of.getLast().sql())
              : Sql.of("if(%s, NULL, %s)", compare(Scalar.EQUAL, of), of.getFirst().as(type));
      // Trino's own give NULL if any argument is.
      case GREATEST, LEAST ->
          Sql.of(
              "element_at(array_sort(filter(ARRAY[%s], item -> item IS NOT NULL)), %s)",
              Sql.join(", ", List.of(all(of, type))), Sql.number(term.is(Scalar.LEAST) ? 1 : -1));
      default -> of.size() == 1 ? of.getFirst().sql() : call("coalesce", all(of, type));
    };
  }
}
