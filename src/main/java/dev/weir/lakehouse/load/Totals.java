package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.util.stream.Collectors.joining;

import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.tool.Refusal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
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
  private static final Pattern PLAIN_LABEL = Pattern.compile("(?i)(grand )?totals?:?");
  private static final int SHORTEST_LABEL = "total".length();
  private static final int LONGEST_LABEL = "grand totals:".length();

  /// How far the sum of rounded amounts may be from their rounded sum.
  private static final double ROUNDING = 1e-3;

  private static final double NOISE = 1e-11;
  private static final int SURE_DIGITS = 5;
  private static final int GLANCE = 20;
  private static final int MOST_LEVELS = 64;
  private static final int LINES_NAMED = 8;

  /// The numbers of some rows in one column.
  private static final class Sum {
    double value;
    double largest;
    long addends;

    void add(double number) {
      if (number != 0) {
        value += number;
        addends++;
        if (Math.abs(number) > largest) {
          largest = Math.abs(number);
        }
      }
    }

    /// Amounts that cancel often repeat their running sum, but never exceed every addend.
    boolean explains(double number) {
      return addends > 1 && Math.abs(number) > largest && isNear(number, value, NOISE);
    }
  }

  private static final class Column {
    final Sum all = new Sum();

    /// What `all` was at the latest totals, for a total of several subtotals.
    final Deque<Double> marks = new ArrayDeque<>();

    /// Since the latest total.
    Sum run = new Sum();

    /// Since the latest sure total, with the faint ones taken as data.
    Sum steady = new Sum();

    double faintSum;
    double first = Double.NaN;
    double current;
    long numbers;
    long words;

    boolean isNearSum() {
      return isNear(current, run.value, ROUNDING)
          || isNear(current, steady.value, ROUNDING)
          || isNear(current, all.value, ROUNDING)
          || isNear(current, all.value + faintSum, ROUNDING);
    }
  }

  private final List<DecimalMark> marks;
  private final SortedSet<Long> sure = new TreeSet<>();
  private final SortedSet<Long> faint = new TreeSet<>();
  private final List<Long> footnotes = new ArrayList<>();
  private Column[] columns = {};
  private int faintDigits;
  private long rows;
  private long firstLine;
  private long latestLine;
  private long labelLine;
  private long labels;
  private boolean followsTotal;
  private boolean isInFooter;

  Totals(boolean suggestsDecimalComma) {
    List<DecimalMark> all = List.of(DecimalMark.POINT, DecimalMark.COMMA);
    marks = suggestsDecimalComma ? all.reversed() : all;
  }

  void see(Lines row) {
    while (columns.length < row.size()) {
      columns = Arrays.copyOf(columns, columns.length + 1);
      columns[columns.length - 1] = new Column();
    }
    boolean isCandidate = followsTotal;
    for (int index = 0; index < columns.length; index++) {
      Column column = columns[index];
      column.current = index < row.size() ? number(row.cell(index), column) : Double.NaN;
      isCandidate |= column.isNearSum();
    }
    latestLine = row.line();
    followsTotal = isCandidate && judge(row);
    if (!followsTotal) {
      add(row);
    }
    followFooter(row);
  }

  private void add(Lines row) {
    firstLine = rows++ == 0 ? row.line() : firstLine;
    for (int index = 0; index < row.size(); index++) {
      Column column = columns[index];
      if (!Double.isNaN(column.current)) {
        column.first = rows == 1 ? column.current : column.first;
        column.numbers++;
        column.all.add(column.current);
        column.run.add(column.current);
        column.steady.add(column.current);
      } else if (!row.cell(index).isBlank()) {
        column.words++;
      }
    }
  }

  /// A last row that is called "Total" is one whatever its numbers, which may be averages.
  private void followFooter(Lines row) {
    boolean isLabelled = startsWithPlainLabel(row);
    if (isLabelled) {
      labels++;
      labelLine = row.line();
    }
    if (isLabelled || followsTotal) {
      isInFooter = true;
      footnotes.clear();
    } else if (isInFooter) {
      isInFooter =
          columns.length > 1 && row.texts().stream().filter(text -> !text.isBlank()).count() == 1;
      footnotes.add(row.line());
    }
  }

  private static boolean startsWithPlainLabel(Lines row) {
    for (int index = 0; index < row.size(); index++) {
      Cell cell = row.cell(index);
      if (!cell.isBlank()) {
        char initial = (char) (cell.chars()[cell.start()] | ' ');
        return (initial == 't' || initial == 'g' || initial == ' ')
            && cell.length() >= SHORTEST_LABEL
            && cell.length() <= LONGEST_LABEL + 1
            && PLAIN_LABEL.matcher(cell.text().strip()).matches();
      }
    }
    return false;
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
    int digits = 0;
    for (int index = 0; index < columns.length; index++) {
      Column column = columns[index];
      double number = column.current;
      if (Double.isNaN(number)) {
        String text = index < row.size() ? row.cell(index).text() : "";
        hasWord |= WORD.matcher(text).find();
        hasGap |= text.isBlank() ? column.numbers + column.words == rows : column.numbers == rows;
      } else if (isSum(column)) {
        exact++;
        spansFaint |= column.steady.explains(number) && !column.run.explains(number);
        digits += digits(number);
      } else if (isThirdOfCount(column)) {
        others++;
      } else if (column.isNearSum()) {
        near++;
        nearSums += Math.abs(number) != column.run.largest && column.run.addends > 1 ? 1 : 0;
      } else if (number != 0) {
        others++;
      }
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
    (isSure ? sure : faint).add(row.line());
    faintDigits += digits + (hasGap ? 1 : 0);
    for (Column column : columns) {
      column.run = new Sum();
      column.marks.push(column.all.value);
      if (column.marks.size() > MOST_LEVELS) {
        column.marks.removeLast();
      }
      if (isSure) {
        column.steady = new Sum();
      } else if (!Double.isNaN(column.current)) {
        column.faintSum += column.current;
        column.steady.add(column.current);
      }
    }
    return true;
  }

  private boolean isSum(Column column) {
    double number = column.current;
    return !isThirdOfCount(column)
        && (column.run.explains(number)
            || column.steady.explains(number)
            || column.all.explains(number)
            || (column.faintSum != 0 && isNear(number, column.all.value + column.faintSum, NOISE))
            || (followsTotal
                && column.marks.stream()
                    .skip(2)
                    .anyMatch(mark -> isNear(number, column.all.value - mark, NOISE))));
  }

  /// Row numbers start 1, 2, 3.
  private boolean isThirdOfCount(Column column) {
    return rows == 2 && column.current == 3 && column.first == 1;
  }

  private static boolean isNear(double number, double sum, double share) {
    return Math.abs(number - sum) < share * Math.abs(sum);
  }

  private static int digits(double number) {
    return new BigDecimal(number).round(new MathContext(12)).stripTrailingZeros().precision();
  }

  /// NaN for anything else.
  private double number(Cell cell, Column column) {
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
  SortedSet<Long> lines() {
    SortedSet<Long> lines = new TreeSet<>(sure);
    if (faintDigits >= SURE_DIGITS && sure.size() + faint.size() > 1) {
      lines.addAll(faint);
    }
    if (isInFooter && labels == 1 && labelLine == latestTotal()) {
      lines.add(labelLine);
    }
    int digitsOnTop =
        Arrays.stream(columns)
            .filter(column -> column.all.addends > 2)
            .filter(column -> isNear(2 * column.first, column.all.value, NOISE))
            .mapToInt(column -> digits(column.first))
            .sum();
    if (digitsOnTop >= SURE_DIGITS - 1) {
      lines.add(firstLine);
    }
    return lines;
  }

  private long latestTotal() {
    return Math.max(
        labelLine, Math.max(sure.isEmpty() ? 0 : sure.last(), faint.isEmpty() ? 0 : faint.last()));
  }

  /// With the notes below the last total, and the last row if it may be one.
  Set<Long> linesWithFootnotes() {
    SortedSet<Long> lines = lines();
    if (faint.contains(latestLine)) {
      lines.add(latestLine);
    }
    if (isInFooter && lines.contains(latestTotal())) {
      lines.addAll(footnotes);
    }
    return lines;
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
