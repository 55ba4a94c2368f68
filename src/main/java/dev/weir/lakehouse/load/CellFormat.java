package dev.weir.lakehouse.load;

import dev.weir.lakehouse.load.Cell.Syntax;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// What a sheet's number means, which only its format says (ECMA-376, part 1, 18.8.30 and 31).
///
/// @param width for a code, how many digits it is padded to
record CellFormat(Kind kind, int width) {
  enum Kind {
    NUMBER,
    /// Shown with leading zeros, as postal codes are.
    CODE,
    DATE,
    TIME,
    /// `[h]:mm`, which may pass 24 hours.
    DURATION
  }

  /// Excel shows no more, and what lies beyond is the noise of binary arithmetic.
  private static final MathContext SHOWN = new MathContext(15, RoundingMode.HALF_EVEN);

  private static final int MOST_PLAIN_DIGITS = 38;
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /// The day that the 1900 system gives to 29 February 1900, which never was.
  private static final int FALSE_LEAP_DAY = 60;

  private static final int DAYS_TO_YEAR_10000 = 2_958_466;
  private static final Pattern LITERALS =
      Pattern.compile("(?i)\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|a/p");

  /// The formats that have a number and no code are dates in each locale that defines them.
  static CellFormat of(int id, String code) {
    if (code.isEmpty()) {
      boolean isDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
      return new CellFormat(isDate ? Kind.DATE : Kind.NUMBER, 0);
    }
    String symbols = LITERALS.matcher(code).replaceAll("").toLowerCase(Locale.ROOT);
    Kind kind;
    if (code.matches("00+")) {
      kind = Kind.CODE;
    } else if (symbols.contains("[")) {
      kind = Kind.DURATION;
    } else if (symbols.matches("[^#?]*[dy].*") || symbols.matches("[^hs0#?]*m[^hs0#?]*")) {
      kind = Kind.DATE;
    } else {
      kind = symbols.matches("[^#?]*[hs].*") ? Kind.TIME : Kind.NUMBER;
    }
    return new CellFormat(kind, code.length());
  }

  Syntax syntax() {
    return kind == Kind.NUMBER ? Syntax.LITERAL : Syntax.UNTYPED;
  }

  /// Empty for a date that Excel cannot show either.
  Optional<String> spell(BigDecimal number, boolean countsFrom1904) {
    return switch (kind) {
      case NUMBER -> Optional.of(plain(number));
      case CODE -> {
        String digits = plain(number);
        yield Optional.of(
            digits.matches("\\d+")
                ? "0".repeat(Math.max(0, width - digits.length())) + digits
                : digits);
      }
      case DURATION -> Optional.of(duration(millis(number)));
      case DATE, TIME -> moment(millis(number), countsFrom1904);
    };
  }

  private static String plain(BigDecimal number) {
    BigDecimal shown = (number.scale() == 0 ? number : number.round(SHOWN)).stripTrailingZeros();
    return Math.abs(shown.scale()) > MOST_PLAIN_DIGITS ? shown.toString() : shown.toPlainString();
  }

  private static long millis(BigDecimal days) {
    return Math.round(days.doubleValue() * DAY_MILLIS);
  }

  private static String duration(long millis) {
    Duration length = Duration.ofMillis(millis).abs();
    return String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d.%03d",
            millis < 0 ? "-" : "",
            length.toHours(),
            length.toMinutesPart(),
            length.toSecondsPart(),
            length.toMillisPart())
        .replace(".000", "");
  }

  private Optional<String> moment(long millis, boolean countsFrom1904) {
    long days = millis / DAY_MILLIS;
    if (kind == Kind.TIME && days == 0) {
      return Optional.of(duration(millis));
    }
    if (millis < 0
        || days >= DAYS_TO_YEAR_10000
        || (!countsFrom1904 && (days == 0 || days == FALSE_LEAP_DAY))) {
      return Optional.empty();
    }
    LocalDate day =
        countsFrom1904
            ? LocalDate.of(1904, 1, 1).plusDays(days)
            : LocalDate.of(1899, 12, days < FALSE_LEAP_DAY ? 31 : 30).plusDays(days);
    long time = millis % DAY_MILLIS;
    return Optional.of(time == 0 ? day.toString() : day + " " + duration(time));
  }
}
