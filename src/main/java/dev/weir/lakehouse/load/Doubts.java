package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.tool.Refusal;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Watches a delimited file for rows that may not be what they were taken for. Each doubt is a
/// refusal, which the option that it names lifts.
final class Doubts {
  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*(grand )?totals?:?\\s*");
  private static final int FEWEST_ROWS_TO_JUDGE = 2;

  private final Layout layout;
  private final Reading reading;

  /// Columns that have a word in the first row, and since then only numbers and dates.
  private final BitSet labelled = new BitSet();

  private boolean hasData;
  private long labelledValues;
  private long firstLine;
  private long latestLine;
  private boolean endsInTotal;
  private long totalLine;
  private int totals;

  Doubts(Layout layout, Reading reading) {
    this.layout = layout;
    this.reading = reading;
  }

  void see(List<String> fields, long line) {
    if (!hasData && (firstLine == 0 || layout.titles() > 0)) {
      hasData = fields.stream().anyMatch(ColumnSurvey::isData);
    }
    if (firstLine == 0) {
      firstLine = line;
      if (!hasData && fields.size() > 1 && reading.headerLine().isEmpty()) {
        IntStream.range(0, layout.header().size())
            .filter(column -> hasValue(fields.get(column)))
            .forEach(labelled::set);
      }
    } else {
      for (int column = labelled.nextSetBit(0);
          column >= 0;
          column = labelled.nextSetBit(column + 1)) {
        if (ColumnSurvey.isData(fields.get(column))) {
          labelledValues++;
        } else if (hasValue(fields.get(column))) {
          labelled.clear(column);
        }
      }
    }
    latestLine = line;
    if (isTotal(fields)) {
      totals++;
      totalLine = line;
      endsInTotal = true;
    } else if (endsInTotal) {
      endsInTotal = isFootnote(fields);
    }
  }

  /// Its label is the first cell that is filled.
  private static boolean isTotal(List<String> fields) {
    for (String field : fields) {
      if (!field.isBlank()) {
        return field.length() >= "total".length()
            && !Character.isDigit(field.charAt(0))
            && TOTAL.matcher(field).matches();
      }
    }
    return false;
  }

  private static boolean isFootnote(List<String> fields) {
    return fields.size() > 1 && fields.stream().skip(1).allMatch(String::isBlank);
  }

  private static boolean hasValue(String field) {
    return !Cells.isMissing(field.strip());
  }

  /// After the last row.
  void raise() {
    if (layout.titles() > 0 && !hasData) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "The file is all text, so it is not clear that line %d is the header and what is"
                  + " above it a title.",
              layout.headerLine())
          .next("Give --header-line %d if it is.", layout.headerLine());
    }
    if (!labelled.isEmpty() && labelledValues >= FEWEST_ROWS_TO_JUDGE) {
      throw Refusal.of(
              INVALID_ARGUMENT, "Line %d looks like a second header or a row of units.", firstLine)
          .next(
              "Remove it, give --header-line %d if it names the columns, or --header-line %d if it"
                  + " is data.",
              firstLine, layout.headerLine());
    }
    if (totals == 1 && endsInTotal && reading.lastLine().isEmpty()) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Line %d looks like a row of totals, which would double every sum.",
              totalLine)
          .next(
              "Give --last-line %d to leave it out, or --last-line %d to keep it.",
              totalLine - 1, latestLine);
    }
  }
}
