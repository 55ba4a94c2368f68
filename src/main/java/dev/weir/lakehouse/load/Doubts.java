package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.tool.Refusal;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Watches a table for rows that may not be what they were taken for. Each doubt is a refusal,
/// which the option that it names lifts.
final class Doubts {
  private static final int FEWEST_ROWS_TO_JUDGE = 2;

  private final Layout layout;
  private final Reading reading;
  private final @Nullable Totals totals;
  private final int namedColumns;

  /// Columns that have a word in the first row, and since then only numbers and dates.
  private final BitSet labelled = new BitSet();

  /// By column, for a sheet.
  private final List<SwappedDates> dates;

  private boolean hasData;
  private long labelledValues;
  private long firstLine;

  Doubts(Layout layout, Reading reading) {
    this.layout = layout;
    this.reading = reading;
    totals = reading.totals().isPresent() ? null : new Totals(layout.suggestsDecimalComma());
    dates =
        Stream.generate(SwappedDates::new)
            .limit(layout.delimiter().isEmpty() ? layout.header().size() : 0)
            .toList();
    namedColumns = (int) layout.header().stream().filter(name -> !name.isBlank()).count();
  }

  void see(Lines row) {
    if (namedColumns > 1 && repeatsHeader(row)) {
      throw Refusal.of(INVALID_ARGUMENT, "Line %d repeats the header.", row.line())
          .next("Remove it, or load each part with --append.");
    }
    if (!hasData && (firstLine == 0 || (layout.titles() > 0 && !layout.isSetOff()))) {
      hasData = row.texts().stream().anyMatch(ColumnSurvey::isData);
    }
    if (firstLine == 0) {
      firstLine = row.line();
      if (!hasData && layout.header().size() > 1 && reading.headerLine().isEmpty()) {
        IntStream.range(0, row.size())
            .filter(column -> hasValue(row.cell(column)))
            .forEach(labelled::set);
      }
    } else {
      for (int column = labelled.nextSetBit(0);
          column >= 0 && column < row.size();
          column = labelled.nextSetBit(column + 1)) {
        if (ColumnSurvey.isData(row.cell(column).text())) {
          labelledValues++;
        } else if (hasValue(row.cell(column))) {
          labelled.clear(column);
        }
      }
    }
    for (int column = 0; column < Math.min(dates.size(), row.size()); column++) {
      dates.get(column).see(row.cell(column), row.line());
    }
    if (totals != null) {
      totals.see(row);
    }
  }

  private boolean repeatsHeader(Lines row) {
    List<String> header = layout.header();
    for (int column = 0; column < header.size(); column++) {
      if (column >= row.size() || !row.cell(column).is(header.get(column))) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasValue(Cell cell) {
    return !Cells.isMissing(cell.text().strip());
  }

  /// After the last row. `notes` is told what is too faint to refuse.
  void raise(Consumer<String> notes) {
    if (layout.titles() > 0 && !layout.isSetOff() && !hasData) {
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
    List<String> names = layout.names();
    for (int column = 0; column < dates.size(); column++) {
      String name = names.get(column);
      if (reading.typeOf(name).isEmpty() || reading.inheritsType(name)) {
        dates.get(column).raise(name);
      }
    }
    if (totals != null) {
      totals.raise(notes);
    }
  }
}
