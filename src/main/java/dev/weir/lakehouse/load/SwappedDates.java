package dev.weir.lakehouse.load;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.LocalDate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Watches a column of a sheet for the marks of a spreadsheet that was given 01/02/2024 and read it
/// the other way round. It made a date, with day and month swapped, of each value that it could,
/// and left the others as text. So no stored date is after the 12th, and every text is.
final class SwappedDates {
  private static final int MONTHS = 12;
  private static final Pattern TYPED = Pattern.compile("(\\d\\d?)[-/.](\\d\\d?)[-/.]\\d{4}( .*)?");

  private boolean isRuledOut;
  private long storedLine;
  private long textLine;

  void see(Cell cell, long line) {
    if (isRuledOut || cell.isBlank()) {
      return;
    }
    String text = cell.text().strip();
    Matcher typed = TYPED.matcher(text);
    if (typed.matches()) {
      isRuledOut =
          Math.max(Integer.parseInt(typed.group(1)), Integer.parseInt(typed.group(2))) <= MONTHS;
      textLine = textLine == 0 ? line : textLine;
      return;
    }
    Stamp stamp = Stamp.parse(text, Reading.DateOrder.DMY);
    LocalDate day = stamp == null ? null : stamp.date();
    if (day != null) {
      isRuledOut = day.getDayOfMonth() > MONTHS;
      storedLine =
          storedLine == 0 && day.getDayOfMonth() != day.getMonthValue() ? line : storedLine;
    } else {
      isRuledOut = !Cells.isMissing(text);
    }
  }

  /// After the last row.
  void raise(String column) {
    if (!isRuledOut && storedLine > 0 && textLine > 0) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "Column '%s' has dates only up to the 12th, as on line %d, and text for later days,"
                  + " as on line %d. The spreadsheet has probably swapped their day and month.",
              column,
              storedLine,
              textLine)
          .next(
              "Load the file that the sheet was made from, or give --type '%s=date' if they are"
                  + " right.",
              column);
    }
  }
}
