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
  private boolean hasBothMarks;

  NumberSurvey(DecimalMark mark) {
    this.mark = mark;
  }

  DecimalMark mark() {
    return mark;
  }

  /// Returns whether the text is a number.
  boolean add(String text, Records.Syntax syntax) {
    Numeral number = Numeral.parse(text, mark);
    if (number == null) {
      needsDouble = true;
      return Cells.isNotFinite(text);
    }
    whole = Math.max(whole, number.whole());
    scale = Math.max(scale, number.scale());
    hasCodes |= number.isCode() && syntax != Records.Syntax.LITERAL;
    hasBothMarks |= mark == DecimalMark.COMMA && number.scale() > 0 && text.contains(".");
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

  boolean hasFractions() {
    return scale > 0;
  }

  /// The plainest type that loses no digit, which is text if no number type does.
  Type type() {
    if (survivesDouble && (needsDouble || scale > MOST_DECIMALS_OF_AMOUNTS)) {
      return Types.DoubleType.get();
    }
    if (needsDouble || whole + scale > MOST_DIGITS) {
      return Types.StringType.get();
    }
    if (scale == 0 && !exceedsLong) {
      return Types.LongType.get();
    }
    return DecimalType.of(whole + scale <= FAST_DIGITS ? FAST_DIGITS : MOST_DIGITS, scale);
  }
}
