package dev.weir.lakehouse.load;

import static java.util.Objects.requireNonNull;

import dev.weir.lakehouse.load.Reading.DateOrder;
import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.lakehouse.scan.DuckTypes;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.jspecify.annotations.Nullable;

/// Brings the cells of one column to the spelling that DuckDB reads exactly. Its own casts would
/// round 1.5 into an int, and drop the time from a date.
///
/// @param order empty if nothing says whether the day or the month comes first
/// @param unit what may stand beside each number, or empty
record Cells(Type type, DecimalMark mark, Optional<DateOrder> order, String unit) {
  private static final Pattern ERROR =
      Pattern.compile("#(DIV/0!|VALUE!|REF!|NAME\\?|NUM!|NULL!|SPILL!|CALC!|ERROR!)");
  private static final Pattern SERIAL = Pattern.compile("[1-9]\\d{4}(\\.\\d+)?");

  private static final Pattern COMPACT_DATE = Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)");
  private static final Pattern SHORT_YEAR =
      Pattern.compile("(\\d\\d?([-/.])(?:\\d\\d?|\\p{Alpha}{3})\\2)(\\d\\d)((?:,? .*)?)");
  private static final Pattern DAY_AND_MONTH = Pattern.compile("\\d\\d?[-/. ]+\\d\\d?[-/. ]+\\d.*");

  /// As POSIX reads a year of two digits.
  static final int FIRST_SHORT_YEAR = 1969;

  private static final int DIGITS_OF_DOUBLE = 15;
  private static final Set<String> MISSING =
      Set.of("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final int DIGITS_OF_FLOAT = 9;
  private static final int FIRST_NANO_YEAR = 1678;
  private static final int LAST_NANO_YEAR = 2261;

  static boolean canRead(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN,
          INTEGER,
          LONG,
          FLOAT,
          DOUBLE,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMP_NANO,
          STRING,
          UUID ->
          true;
      case DECIMAL -> ((DecimalType) type).precision() >= Math.max(1, ((DecimalType) type).scale());
      default -> false;
    };
  }

  /// How programs write "no value". It counts only in a column that is not text.
  static boolean isMissing(String text) {
    return text.isEmpty()
        || (text.length() <= 4 && text.charAt(text.length() - 1) > '9' && MISSING.contains(text))
        || isError(text);
  }

  /// What a spreadsheet shows for a formula that failed.
  static boolean isError(String text) {
    return text.startsWith("#") && ERROR.matcher(text).matches();
  }

  /// Whether it may be a spreadsheet's count of days, for a year from 1927 to 2173.
  static boolean isSerial(String text) {
    return SERIAL.matcher(text).matches();
  }

  static boolean hasShortYear(String text) {
    return SHORT_YEAR.matcher(text).matches();
  }

  private boolean hasDays() {
    return switch (type.typeId()) {
      case DATE, TIMESTAMP, TIMESTAMP_NANO -> true;
      default -> false;
    };
  }

  /// Whether it would take a guess to tell its day from its month.
  boolean lacksOrderFor(String text) {
    return order.isEmpty() && hasDays() && DAY_AND_MONTH.matcher(text).matches();
  }

  /// For what is a date only on a person's word: a serial in the usual date system, `20240213` or
  /// `13.02.24`. Null if it does not fit.
  @Nullable String standardOfStatedDate(String text) {
    if (!hasDays()) {
      return null;
    }
    if (isSerial(text)) {
      return new CellFormat(CellFormat.Kind.DATE, 0)
          .spell(new BigDecimal(text), false)
          .map(this::moment)
          .orElse(null);
    }
    Matcher shortYear = SHORT_YEAR.matcher(text);
    if (shortYear.matches()) {
      int year =
          FIRST_SHORT_YEAR
              + Math.floorMod(Integer.parseInt(shortYear.group(3)) - FIRST_SHORT_YEAR, 100);
      return moment(shortYear.group(1) + year + shortYear.group(4));
    }
    Matcher compact = COMPACT_DATE.matcher(text);
    return compact.matches() ? moment(compact.replaceFirst("$1-$2-$3")) : null;
  }

  /// Whether a value of this shape surely fits, with no change but to its marks.
  boolean takesAsItStands(Shape shape, Cell.Syntax syntax) {
    return switch (shape.kind()) {
      case OTHER, CODE -> false;
      case BOOLEAN -> type.typeId() == Type.TypeID.BOOLEAN;
      case DATE -> type.typeId() == Type.TypeID.DATE || type.typeId() == Type.TypeID.TIMESTAMP;
      case TIMESTAMP -> type.typeId() == Type.TypeID.TIMESTAMP;
      case UTC_TIMESTAMP -> type.typeId() == Type.TypeID.TIMESTAMP && DuckTypes.isZoned(type);
      case NUMBER ->
          (shape.scale() == 0 || shape.hasComma() == (markOf(syntax) == DecimalMark.COMMA))
              && hasRoom(shape.whole(), shape.scale());
    };
  }

  private boolean hasRoom(int whole, int scale) {
    return switch (type.typeId()) {
      case INTEGER -> scale == 0 && whole <= 9;
      case LONG -> scale == 0;
      case DECIMAL ->
          scale <= ((DecimalType) type).scale()
              && whole <= ((DecimalType) type).precision() - ((DecimalType) type).scale();
      case DOUBLE -> scale > 0 || whole <= DIGITS_OF_DOUBLE;
      default -> false;
    };
  }

  private DecimalMark markOf(Cell.Syntax syntax) {
    return syntax == Cell.Syntax.LITERAL ? DecimalMark.POINT : mark;
  }

  private @Nullable Numeral number(String text, Cell.Syntax syntax) {
    Measure measure = unit.isEmpty() ? null : Measure.of(text);
    if (measure == null || !measure.unit().equals(unit)) {
      return Numeral.parse(text, markOf(syntax));
    }
    Numeral number = Numeral.parse(measure.number(), mark);
    return number != null && unit.equals(Measure.PERCENT)
        ? Numeral.parse(number.value().movePointLeft(2).toPlainString(), DecimalMark.POINT)
        : number;
  }

  static boolean isNotFinite(String text) {
    return NOT_FINITE.matcher(text).matches();
  }

  /// Whether a number would drop the zeros or the plus that the text starts with.
  boolean isCode(String text) {
    Numeral number =
        text.startsWith("0") || text.startsWith("+") ? Numeral.parse(text, mark) : null;
    return number != null && number.isCode();
  }

  /// Null for a value that does not fit.
  @Nullable String standard(String text, Cell.Syntax syntax) {
    return switch (type.typeId()) {
      case BOOLEAN ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> "true";
            case "false", "f", "no", "n", "0" -> "false";
            default -> null;
          };
      case INTEGER -> integer(number(text, syntax), 9, Integer.SIZE);
      case LONG -> integer(number(text, syntax), 18, Long.SIZE);
      case DECIMAL -> decimal(number(text, syntax), (DecimalType) type);
      case FLOAT, DOUBLE -> real(number(text, syntax), text);
      case DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> moment(text);
      case UUID -> UUID_TEXT.matcher(text).matches() ? text : null;
      default -> throw new IllegalStateException("Text is not converted to " + type);
    };
  }

  private static @Nullable String integer(@Nullable Numeral number, int safeDigits, int bits) {
    if (number == null) {
      return null;
    }
    if (number.scale() == 0 && !number.hasExponent() && number.whole() <= safeDigits) {
      return number.plain();
    }
    BigDecimal value = number.value().stripTrailingZeros();
    return value.scale() <= 0 && value.toBigInteger().bitLength() < bits
        ? value.toPlainString()
        : null;
  }

  private static @Nullable String decimal(@Nullable Numeral number, DecimalType decimal) {
    if (number == null) {
      return null;
    }
    int room = decimal.precision() - decimal.scale();
    if (!number.hasExponent() && number.scale() <= decimal.scale()) {
      return number.whole() <= room ? number.plain() : null;
    }
    BigDecimal value = number.value().stripTrailingZeros();
    boolean fits =
        value.signum() == 0
            || (value.scale() <= decimal.scale() && value.precision() - value.scale() <= room);
    return fits ? value.toPlainString() : null;
  }

  /// Whoever asks for binary floating point accepts its nearest fraction, but not another integer,
  /// an overflow or a zero.
  private @Nullable String real(@Nullable Numeral number, String text) {
    if (number == null) {
      return isNotFinite(text) ? text : null;
    }
    if (!number.hasExponent() && number.whole() < DIGITS_OF_FLOAT - 2 && number.scale() < 30) {
      return number.plain();
    }
    double nearest =
        type.typeId() == Type.TypeID.FLOAT
            ? Float.parseFloat(number.plain())
            : Double.parseDouble(number.plain());
    boolean fits =
        Double.isFinite(nearest)
            && (nearest != 0 || number.value().signum() == 0)
            && (number.scale() > 0
                || number.hasExponent()
                || new BigDecimal(nearest).compareTo(number.value()) == 0);
    return fits ? number.plain() : null;
  }

  private @Nullable String moment(String text) {
    Stamp stamp = Stamp.parse(text, order.orElse(DateOrder.DMY));
    if (stamp == null
        || (stamp.date() == null) != (type.typeId() == Type.TypeID.TIME)
        || (stamp.hasNanos() && type.typeId() != Type.TypeID.TIMESTAMP_NANO)
        || (stamp.offset() != null && !DuckTypes.isZoned(type))) {
      return null;
    }
    if (stamp.date() == null) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(requireNonNull(stamp.time()));
    }
    LocalDateTime moment = stamp.dateTime();
    if (type.typeId() == Type.TypeID.DATE) {
      return moment.toLocalTime().equals(LocalTime.MIDNIGHT)
          ? moment.toLocalDate().toString()
          : null;
    }
    if (type.typeId() == Type.TypeID.TIMESTAMP_NANO
        && (moment.getYear() < FIRST_NANO_YEAR || moment.getYear() > LAST_NANO_YEAR)) {
      return null;
    }
    String seconds = moment.getSecond() == 0 && moment.getNano() == 0 ? ":00" : "";
    return moment + seconds + (DuckTypes.isZoned(type) ? "Z" : "");
  }
}
