package dev.weir.datasets.models.connections;

import dev.weir.table.Value;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;

/// A column of exact numbers. DuckDB holds 38 digits, so where the database declares more, or no
/// limit, the values decide.
final class DecimalColumn implements ColumnReader {
  private static final int MOST_DIGITS = 38;

  private final String name;
  private final boolean isDeclared;
  private int wholeDigits;
  private int scale;
  private int neededScale;

  DecimalColumn(String name, int precision, int scale) {
    this.name = name;
    isDeclared = precision > 0 && precision <= MOST_DIGITS && scale >= 0 && scale <= precision;
    this.wholeDigits = isDeclared ? precision - scale : 0;
    this.scale = isDeclared ? scale : 0;
  }

  @Override
  public Value read(ResultSet results, int column) throws SQLException {
    String text = results.getString(column);
    // Answers show NaN and the infinities as null anyway.
    if (text == null || !Character.isDigit(text.charAt(text.length() - 1))) {
      return Value.NULL;
    }
    BigDecimal number = new BigDecimal(text);
    if (number.signum() != 0) {
      wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
    }
    scale = Math.max(scale, number.scale());
    if (number.scale() > neededScale) {
      neededScale = Math.max(neededScale, number.stripTrailingZeros().scale());
    }
    if (wholeDigits + neededScale > MOST_DIGITS) {
      throw new StatementFailure(
          "the column '%s' needs over %d digits. Round it, or cast it to a double or to text."
              .formatted(name, MOST_DIGITS));
    }
    return Value.of(text);
  }

  @Override
  public String type() {
    int keptScale = Math.min(scale, MOST_DIGITS - wholeDigits);
    return "DECIMAL(%d,%d)"
        .formatted(isDeclared ? wholeDigits + keptScale : MOST_DIGITS, keptScale);
  }
}
