package dev.weir.lakehouse.load;

import dev.weir.lakehouse.load.Reading.DecimalMark;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;

/// What a column's numbers need, when they are read with one decimal mark.
final class NumberSurvey {
  private static final int MOST_DIGITS = 38;

  /// Up to here DuckDB keeps a decimal in 64 bits.
  private static final int FAST_DIGITS = 18;

  /// More decimals than this are the print of a binary fraction, and no amount.
  private static final int MOST_DECIMALS_OF_AMOUNTS = 9;

  private final DecimalMark mark;
  private int whole;
  private int scale;
  private boolean exceedsLong;
  private boolean needsDouble;
  private boolean survivesDouble = true;
  private boolean hasCodes;
  private boolean hasFractions;
  private boolean hasBothMarks;

  NumberSurvey(DecimalMark mark) {
    this.mark = mark;
  }

  DecimalMark mark() {
    return mark;
  }

  /// Returns whether the text is a number.
  boolean add(String text, Cell.Syntax syntax) {
    boolean isTyped = syntax != Cell.Syntax.LITERAL;
    Numeral number = Numeral.parse(text, isTyped ? mark : DecimalMark.POINT);
    if (number == null) {
      needsDouble = true;
      return Cells.isNotFinite(text);
    }
    whole = Math.max(whole, number.whole());
    scale = Math.max(scale, number.scale());
    hasCodes |= number.isCode() && isTyped;
    hasFractions |= isTyped && number.scale() > 0;
    hasBothMarks |=
        isTyped && mark == DecimalMark.COMMA && number.scale() > 0 && text.contains(".");
    needsDouble |= number.hasExponent();
    exceedsLong |=
        number.whole() > FAST_DIGITS && number.value().toBigInteger().bitLength() >= Long.SIZE;
    survivesDouble = survivesDouble && number.survivesDouble();
    return true;
  }

  boolean hasCodes() {
    return hasCodes;
  }

  /// As in `1.234,50`.
  boolean hasBothMarks() {
    return hasBothMarks;
  }

  /// Those that a program wrote do not count, as they say nothing of how people write.
  boolean hasFractions() {
    return hasFractions;
  }

  /// The plainest type that loses no digit, which is text if no number type does.
  ///
  /// @param shift how many places the point moves to the left
  Type type(int shift) {
    int decimals = scale + shift;
    int digits = Math.max(0, whole - shift) + decimals;
    if (survivesDouble && (needsDouble || scale > MOST_DECIMALS_OF_AMOUNTS)) {
      return Types.DoubleType.get();
    }
    if (needsDouble || digits > MOST_DIGITS) {
      return Types.StringType.get();
    }
    if (decimals == 0 && !exceedsLong) {
      return Types.LongType.get();
    }
    return DecimalType.of(digits <= FAST_DIGITS ? FAST_DIGITS : MOST_DIGITS, decimals);
  }
}
