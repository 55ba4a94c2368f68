package dev.weir.datasets.models;

import dev.weir.engine.Sql;
import java.util.regex.Pattern;

/// Casts a source's columns to the types that it declares, without losing a digit.
final class DeclaredTypes {
  private static final Pattern ROUNDING_TYPE =
      Pattern.compile(
          "(?i)u?(tiny|small|big|huge)?int(eger|\\d*)|long|short|(decimal|numeric)[\\d(), ]*");

  private DeclaredTypes() {}

  /// Projects write `float` for any fraction, and DuckDB's has only seven digits.
  static Sql cast(ColumnInfo column) {
    Sql name = Sql.name(column.name());
    String type = column.type().strip();
    if (type.isEmpty()) {
      return name;
    }
    Sql cast =
        type.equalsIgnoreCase("float")
            ? widened(name)
            : Sql.of("CAST(%s AS %s)", name, Sql.of(type));
    return Sql.of(
        "%s AS %s", ROUNDING_TYPE.matcher(type).matches() ? unrounded(column, cast) : cast, name);
  }

  /// A single goes by way of its text, or 0.1 would become 0.10000000149.
  private static Sql widened(Sql name) {
    return Sql.of(
        "CASE typeof(%s) WHEN 'FLOAT' THEN CAST(CAST(%s AS VARCHAR) AS DOUBLE) ELSE CAST(%s AS"
            + " DOUBLE) END",
        name, name, name);
  }

  /// Fails on a value that the cast changes by more than the noise in a double.
  private static Sql unrounded(ColumnInfo column, Sql cast) {
    Sql text = Sql.of("CAST(%s AS VARCHAR)", Sql.name(column.name()));
    Sql value = Sql.of("TRY_CAST(%s AS DOUBLE)", text);
    Sql problem =
        Sql.literal(
            " in '%s' would be rounded as %s. Declare a type that holds it."
                .formatted(column.name(), column.type()));
    return Sql.of(
        "CASE WHEN abs(CAST(%s AS DOUBLE) - %s) > abs(%s) * 1e-13 THEN error(%s || %s) ELSE %s END",
        cast, value, value, text, problem, cast);
  }
}
