package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.util.stream.Collectors.joining;

import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/// Finds rows of totals and subtotals by their numbers, whatever they are called.
///
/// A candidate repeats the sum of the rows since an earlier total, or since the top. Small numbers
/// do that by chance, so a match is weighed by its significant digits. Fewer are needed if the row
/// has a word such as "total", or a gap where every other row has a value.
final class Totals {
  private static final Pattern WORD =
      Pattern.compile(
          "(?iU)\\b(sub-?)?(totals?|totaa?le?n?|totaux|totalt|sum|summ[ae]|som(me|ma)?|suma|all"
              + "|overall|razem|yhteensä|итого|всего)\\b|gesamt|summe\\b|[合小总總][计計]|합계");

  private static final int SURE_DIGITS = 5;
  private static final int GLANCE = 20;
  private static final int MOST_NESTED = 6;
  private static final int LINES_NAMED = 8;

  /// A file that has subtotals has another within so many times the rows of its first.
  private static final int LONGEST_RUN_AFTER_FIRST = 100;

  private final List<DecimalMark> marks;
  private final SortedSet<Long> sure = new TreeSet<>();
  private final SortedSet<Long> faint = new TreeSet<>();
  private final Footer footer = new Footer();
  private Sums[] columns = {};
  private int faintDigits;
  private long rows;

  /// Above the latest sure total, if nothing but its numbers marked it. Otherwise 0.
  private long rowsAboveBareSum;

  private long latestLine;
  private boolean startsDated;
  private boolean followsTotal;

  Totals(boolean suggestsDecimalComma) {
    List<DecimalMark> all = List.of(DecimalMark.POINT, DecimalMark.COMMA);
    marks = suggestsDecimalComma ? all.reversed() : all;
  }

  void see(Lines row) {
    while (columns.length < row.size()) {
      columns = Arrays.copyOf(columns, columns.length + 1);
      columns[columns.length - 1] = new Sums();
    }
    boolean isCandidate = followsTotal;
    for (int index = 0; index < columns.length; index++) {
      Sums column = columns[index];
      column.current = index < row.size() ? number(row.cell(index), column) : Double.NaN;
      isCandidate |= column.isNearSum();
    }
    latestLine = row.line();
    followsTotal = isCandidate && judge(row);
    footer.see(row, followsTotal, this::hasMean);
    if (!followsTotal) {
      add(row);
    }
  }

  private boolean hasMean() {
    return Arrays.stream(columns).anyMatch(Sums::isNearMean);
  }

  private void add(Lines row) {
    if (rows++ == 0) {
      startsDated = isDated(row);
    }
    for (int index = 0; index < row.size(); index++) {
      Sums column = columns[index];
      if (!Double.isNaN(column.current)) {
        column.add(row.line(), rows == 1);
      } else if (!row.cell(index).isBlank()) {
        column.words++;
      }
    }
  }

  /// A row with a date of its own is mostly an event, and amounts from one list of prices often add
  /// up to each other.
  private static boolean isDated(Lines row) {
    return row.texts().stream()
        .flatMap(
            text ->
                Arrays.stream(Reading.DateOrder.values())
                    .map(order -> Stamp.parse(text.strip(), order)))
        .anyMatch(Objects::nonNull);
  }

  /// Returns whether the row is, or may be, a total, and then starts the next run.
  private boolean judge(Lines row) {
    boolean hasWord = false;
    boolean hasGap = false;
    int near = 0;
    int nearSums = 0;
    int exact = 0;
    int others = 0;
    boolean spansFaint = false;
    boolean isMultiple = true;
    int digits = 0;
    for (int index = 0; index < columns.length; index++) {
      Sums column = columns[index];
      double number = column.current;
      if (Double.isNaN(number)) {
        String text = index < row.size() ? row.cell(index).text() : "";
        hasWord |= WORD.matcher(text).find();
        hasGap |= text.isBlank() ? column.numbers + column.words == rows : column.numbers == rows;
      } else if (isSum(column)) {
        exact++;
        spansFaint |= column.steady.explains(number) && !column.run.explains(number);
        isMultiple &= column.run.explains(number) && column.run.hasEqualAddends();
        digits += Sums.digits(number);
      } else if (isThirdOfCount(column)) {
        others++;
      } else if (column.isNearSum()) {
        near++;
        nearSums += Math.abs(number) != column.run.largest && column.run.addends > 1 ? 1 : 0;
      } else if (number != 0) {
        others++;
      }
    }
    if (digits > 1 && !hasWord && !hasGap && (isMultiple || isDated(row))) {
      digits = 1;
    }
    boolean isRepeat = near > 0 && (hasGap || !sure.isEmpty()) && near >= others;
    boolean isSure =
        (hasWord && (digits > 1 || exact > others || nearSums >= Math.max(1, others) || isRepeat))
            || (hasGap && digits >= 3)
            || (hasGap && isRepeat && !followsTotal && sure.size() + faint.size() > 1)
            || digits >= SURE_DIGITS + (exact > others ? 0 : 2);
    if (!isSure && (exact == 0 || (exact <= others && !hasGap))) {
      return false;
    }
    if (isSure && spansFaint) {
      faint.tailSet(sure.isEmpty() ? 0L : sure.last()).clear();
    }
    if (isSure) {
      rowsAboveBareSum = hasWord || hasGap ? 0 : rows;
    }
    (isSure ? sure : faint).add(row.line());
    faintDigits += digits + (hasGap ? 1 : 0);
    for (Sums column : columns) {
      column.closeRun(isSure, row.line());
    }
    return true;
  }

  private boolean isSum(Sums column) {
    return !isThirdOfCount(column) && column.isSum(followsTotal);
  }

  /// Row numbers start 1, 2, 3.
  private boolean isThirdOfCount(Sums column) {
    return rows == 2 && column.current == 3 && column.first == 1;
  }

  /// NaN for anything else.
  private double number(Cell cell, Sums column) {
    if (column.words > GLANCE && column.words > column.numbers) {
      return Double.NaN;
    }
    Shape shape = cell.shape();
    // Three digits after a mark may be thousands.
    if (shape.kind() == Shape.Kind.NUMBER
        && (shape.scale() != 3
            || shape.isGrouped()
            || shape.hasComma() == (marks.getFirst() == DecimalMark.COMMA))) {
      return shape.approximation();
    }
    if (shape.kind() != Shape.Kind.CODE && cell.length() > 0) {
      String text = Measure.of(cell.text().strip()).number();
      for (DecimalMark mark : marks) {
        Numeral number = Numeral.parse(text, mark);
        if (number != null && Double.isFinite(Double.parseDouble(number.plain()))) {
          return Double.parseDouble(number.plain());
        }
      }
    }
    return Double.NaN;
  }

  /// After the last row.
  private SortedSet<Long> lines() {
    boolean isChance =
        sure.size() == 1
            && faint.isEmpty()
            && rowsAboveBareSum > 0
            && rows > LONGEST_RUN_AFTER_FIRST * rowsAboveBareSum;
    SortedSet<Long> lines = new TreeSet<>(isChance ? Set.of() : sure);
    if (faintDigits >= SURE_DIGITS && sure.size() + faint.size() > 1) {
      lines.addAll(faint);
    }
    lines.addAll(footer.labelled());
    lines.addAll(headings());
    return lines;
  }

  /// The totals that stand above their rows.
  private List<Long> headings() {
    Map<List<Long>, Integer> digits = new LinkedHashMap<>();
    for (Sums column : columns) {
      Headings found = column.headings;
      digits.merge(
          found.lines(footer), found.endsIn(footer) ? SURE_DIGITS : found.digits(), Integer::sum);
    }
    return digits.entrySet().stream()
        .filter(
            found ->
                found.getKey().size() > (startsDated ? 1 : 0)
                    && found.getValue() >= SURE_DIGITS - 1)
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(List.of());
  }

  /// With the notes below the last total, and the last row if it may be one.
  Set<Long> linesWithFootnotes() {
    SortedSet<Long> lines = lines();
    if (faint.contains(latestLine)) {
      lines.add(latestLine);
    }
    lines.addAll(footer.below(lines));
    if (lines.equals(Set.of(latestLine))) {
      requireNoHiddenSubtotals();
    }
    return lines;
  }

  /// Each level of subtotals that was not found counts every amount once more.
  private void requireNoHiddenSubtotals() {
    for (Sums column : columns) {
      double above = column.all.value + column.faintSum - column.current;
      long times = Math.round(above / column.current);
      if (!followsTotal
          && times > 1
          && times <= MOST_NESTED
          && footer.labelled().contains(latestLine)
          && Sums.isSame(times * column.current, above)
          && Sums.digits(column.current) > 2
          && times < column.numbers - 1) {
        throw Refusal.of(
                INVALID_ARGUMENT,
                "The rows add up to %d times the total on line %d, so some of them are subtotals.",
                times,
                latestLine)
            .next(
                "Load the data that the pivot table was made from, or save it without subtotals.");
      }
    }
  }

  void raise(Consumer<String> notes) {
    SortedSet<Long> lines = lines();
    if (!lines.isEmpty()) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "L%s %s of totals, which would inflate every sum.",
              named(lines).substring(1),
              lines.size() == 1 ? "looks like a row" : "look like rows")
          .next("Give --totals skip to leave totals out, or --totals keep if they are data.");
    }
    if (faint.contains(latestLine)) {
      notes.accept(
          ("Line %d is the sum of lines above it. If it is a total, load again with --replace"
                  + " --totals skip.")
              .formatted(latestLine));
    }
  }

  static String named(Set<Long> lines) {
    return (lines.size() == 1 ? "line " : "lines ")
        + lines.stream().limit(LINES_NAMED).map(String::valueOf).collect(joining(", "))
        + (lines.size() > LINES_NAMED ? " and " + (lines.size() - LINES_NAMED) + " more" : "");
  }
}
