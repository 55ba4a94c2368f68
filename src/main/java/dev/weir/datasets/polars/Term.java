package dev.weir.datasets.polars;

import dev.weir.engine.Sql;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// A translated expression.
///
/// @param sql DuckDB's text for it, which needs no brackets around it
/// @param name what Polars calls the column: that of the leftmost operand
/// @param literal the value as written, if it is a constant
record Term(String sql, Type type, String name, Optional<String> literal) {
  static final String UNNAMED = "literal";
  static final Term NULL = new Term("NULL", Type.NULL, UNNAMED, Optional.empty());

  private static final int LONGEST_SQL = 2_000_000;
  private static final Pattern SLOT = Pattern.compile("#(\\d)");

  static Term of(String sql, Type type, String name) {
    return new Term(limited(sql), type, name, Optional.empty());
  }

  /// Fills `#1`, `#2` and so on in a template, which must be our own text.
  static Term of(Type type, String template, Term... operands) {
    String sql =
        SLOT.matcher(template)
            .replaceAll(
                slot ->
                    Matcher.quoteReplacement(operands[Integer.parseInt(slot.group(1)) - 1].sql));
    return of("(" + sql + ")", type, operands.length == 0 ? UNNAMED : operands[0].name);
  }

  /// A call with any number of arguments.
  static Term call(Type type, String function, List<Term> arguments) {
    return of(
        function + "(" + join(", ", arguments) + ")",
        type,
        arguments.isEmpty() ? UNNAMED : arguments.getFirst().name);
  }

  static Term constant(Type type, String text) {
    return new Term(
        "CAST(" + Sql.literal(text).text() + " AS " + type.spelling() + ")",
        type,
        UNNAMED,
        Optional.of(text));
  }

  static Term text(String text) {
    return new Term(Sql.literal(text).text(), Type.TEXT, UNNAMED, Optional.of(text));
  }

  static String join(String separator, List<Term> terms) {
    if (terms.stream().mapToLong(term -> term.sql.length()).sum() > LONGEST_SQL) {
      throw Invalid.tooLarge();
    }
    return terms.stream().map(Term::sql).collect(Collectors.joining(separator));
  }

  /// Some translations repeat an operand, so nesting them multiplies the text.
  static String limited(String sql) {
    if (sql.length() > LONGEST_SQL) {
      throw Invalid.tooLarge();
    }
    return sql;
  }

  Term named(String newName) {
    return new Term(sql, type, newName, literal);
  }

  /// By DuckDB's own cast, for where that agrees with Polars.
  Term as(Type target) {
    return type.equals(target) ? this : cast(target);
  }

  /// For a result to which DuckDB may have given another type than this one.
  Term settled() {
    return cast(type);
  }

  private Term cast(Type target) {
    return of("CAST(" + sql + " AS " + target.spelling() + ")", target, name);
  }
}
