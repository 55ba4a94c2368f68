package dev.weir.semantic.trino;

import static dev.weir.semantic.sql.Syntax.call;
import static dev.weir.semantic.sql.Syntax.standard;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType.Kind;
import java.util.List;

/// Writes the functions of text. Both engines count code points, and order text by its UTF-8 bytes.
final class Texts {
  /// Unicode's space separators, which are all that DuckDB trims. Trino would take tabs and line
  /// ends too.
  private static final Sql SPACES =
      Sql.of(
          "U&' \\00A0\\1680\\2000\\2001\\2002\\2003\\2004\\2005\\2006\\2007\\2008\\2009\\200A\\202F\\205F\\3000'");

  private Texts() {}

  static Sql of(Term term) {
    return switch (term.function()) {
      case LEFT, RIGHT, SUBSTRING, SPLIT_PART -> part(term, term.argument(0).as(Kind.TEXT));
      default -> ofTexts(term.function(), Functions.all(term.arguments(), Kind.TEXT.type()));
    };
  }

  private static Sql ofTexts(Scalar function, Sql[] of) {
    return switch (function) {
      case ILIKE, NOT_ILIKE -> {
        of[0] = call("lower", of[0]);
        of[1] = call("lower", of[1]);
        yield standard(function == Scalar.ILIKE ? Scalar.LIKE : Scalar.NOT_LIKE, of);
      }
      case CONCAT -> Sql.of("concat_ws('', %s)", Sql.join(", ", List.of(of)));
      case UPPER -> Sql.of("replace(upper(%s), 'ß', 'ẞ')", of);
      case TRIM, LTRIM, RTRIM -> call(function.label(), of[0], of.length == 2 ? of[1] : SPACES);
      // Trino finds the empty text between all characters.
      case REPLACE ->
          Sql.of(
              "replace(%s, %s, if(%s = '', substr(%s, 1, 0), %s))",
              of[0], of[1], of[1], of[2], of[2]);
      case CONTAINS -> Sql.of("(strpos(%s, %s) > 0)", of);
      case ENDS_WITH -> Sql.of("starts_with(reverse(%s), reverse(%s))", of);
      default -> standard(function, of);
    };
  }

  private static Sql part(Term term, Sql text) {
    if (term.is(Scalar.SPLIT_PART)) {
      Sql separator =
          term.argument(1)
              .constantText()
              .filter(given -> !given.isEmpty())
              .map(Sql::literal)
              .orElseThrow(
                  () -> term.unsupportedWith("by a separator that is empty or not a constant"));
      Sql index = term.argument(2).as(Kind.LONG);
      return Sql.of(
          "coalesce(element_at(split(%s, %s), nullif(%s, 0)), substr(%s, %s, 0))",
          text, separator, index, text, index);
    }
    Sql count = term.argument(1).as(Kind.LONG);
    return switch (term.function()) {
      // A negative count is how many to leave off.
      case LEFT ->
          Sql.of("substr(%s, 1, if(%s < 0, length(%s) + %s, %s))", text, count, text, count, count);
      case RIGHT ->
          Sql.of(
              "substr(%s, 1 + if(%s < 0, -(%s), greatest(length(%s) - %s, 0)))",
              text, count, count, text, count);
      default -> substring(term, text, count);
    };
  }

  /// In DuckDB a negative start counts from the end, 0 lies before the first character, and a
  /// negative length goes backwards.
  private static Sql substring(Term term, Sql text, Sql start) {
    Sql from =
        term.argument(1).constantInteger().filter(given -> given > 0).isPresent()
            ? start
            : Sql.of("if(%s < 0, length(%s) + %s + 1, %s)", start, text, start, start);
    if (term.arguments().size() == 2) {
      return Sql.of("substr(%s, greatest(%s, 1))", text, from);
    }
    Sql length = term.argument(2).as(Kind.LONG);
    Sql first = Sql.of("greatest(%s + least(%s, 0), 1)", from, length);
    return Sql.of("substr(%s, %s, %s + greatest(%s, 0) - %s)", text, first, from, length, first);
  }
}
