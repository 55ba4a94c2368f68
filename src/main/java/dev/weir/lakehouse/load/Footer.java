package dev.weir.lakehouse.load;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/// The rows at the end of a table that sum it up, and the notes below them. A last row that is
/// called "Total" is one whatever its numbers, which may be those of a filter that has since gone.
final class Footer {
  private enum Label {
    TOTAL(
        "total,totals,grand total,totaal,eindtotaal,gesamt,summe,gesamtergebnis,total général,total"
            + " general,totale,合計,合计,итого"),
    MEAN("average,mean,avg,gemiddelde,durchschnitt,mittelwert,moyenne,promedio"),
    STATISTIC("count,median,min,max,minimum,maximum"),
    NONE("");

    private static final Label[] SPELT = {TOTAL, MEAN, STATISTIC};

    private final ImmutableList<String> spellings;

    Label(String spellings) {
      this.spellings = ImmutableList.copyOf(spellings.split(","));
    }

    /// Of the first cell that is filled. It makes no object, as every row comes by.
    static Label of(Lines row) {
      for (int index = 0; index < row.size(); index++) {
        if (!row.cell(index).isBlank()) {
          return of(row.cell(index));
        }
      }
      return NONE;
    }

    private static Label of(Cell cell) {
      char[] chars = cell.chars();
      int start = cell.start();
      int end = cell.end();
      while (Cell.isSpace(chars[start])) {
        start++;
      }
      if (chars[start] < 'A') {
        return NONE;
      }
      while (Cell.isSpace(chars[end - 1]) || chars[end - 1] == ':') {
        end--;
      }
      char initial = Character.toLowerCase(chars[start]);
      for (Label label : SPELT) {
        for (int index = 0; index < label.spellings.size(); index++) {
          String spelling = label.spellings.get(index);
          if (spelling.length() == end - start
              && spelling.charAt(0) == initial
              && spelling.equalsIgnoreCase(new String(chars, start, end - start))) {
            return label;
          }
        }
      }
      return NONE;
    }
  }

  private final List<Long> labelled = new ArrayList<>();
  private final List<Long> below = new ArrayList<>();

  /// The line of the latest total, or 0 if data has followed it.
  private long start;

  private long rowsCalledTotal;

  /// @param isSum whether its numbers make the row a total
  /// @param isMean whether it has the mean of a column's numbers above it
  void see(Lines row, boolean isSum, BooleanSupplier isMean) {
    Label label = Label.of(row);
    boolean isCalledTotal =
        label == Label.TOTAL
            && row.texts().stream().anyMatch(text -> text.isBlank() || ColumnSurvey.isData(text));
    rowsCalledTotal += isCalledTotal ? 1 : 0;
    boolean isLabelled =
        isCalledTotal || (label == Label.MEAN && start == 0 && isMean.getAsBoolean());
    if (isLabelled || isSum) {
      start = row.line();
      below.clear();
      if (isLabelled) {
        labelled.add(start);
      }
    } else if (start > 0 && (label != Label.NONE || isNote(row))) {
      below.add(row.line());
    } else if (start > 0) {
      start = 0;
      labelled.clear();
      below.clear();
    }
  }

  private static boolean isNote(Lines row) {
    return row.texts().stream().filter(text -> !text.isBlank()).count() == 1
        && !ColumnSurvey.isData(row.cell(0).text());
  }

  /// The rows that their label gives away. Where several are called "Total", that is a value.
  List<Long> labelled() {
    return rowsCalledTotal > 1 ? List.of() : labelled;
  }

  /// What stands below the last total, if that is one of `totals`.
  List<Long> below(Set<Long> totals) {
    return totals.contains(start) ? below : List.of();
  }

  boolean has(long line) {
    return line == start || labelled.contains(line);
  }
}
