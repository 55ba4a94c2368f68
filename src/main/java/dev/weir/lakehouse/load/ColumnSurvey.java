package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.lakehouse.load.Reading.DateOrder;
import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Sees every value of a column, and keeps the readings that fit them all.
final class ColumnSurvey {
  private static final Type TEXT = Types.StringType.get();

  /// How many values after the first text show whether that was the odd one out.
  private static final int GLANCE = 50;

  private record Example(long line, String text) {}

  private final List<NumberSurvey> numbers = new ArrayList<>();
  private final List<DateOrder> orders;
  private boolean isBoolean = true;
  private boolean hasCells;
  private long values;
  private String previous = "";
  private boolean hasDates;
  private boolean hasTimes;
  private boolean hasNanos;
  private @Nullable Example zoned;
  private @Nullable Example local;
  private @Nullable Example openNumber;
  private @Nullable Example openDate;
  private @Nullable Example firstText;
  private int seenAfterText;
  private int dataAfterText;

  ColumnSurvey(List<DecimalMark> marks, List<DateOrder> orders) {
    marks.forEach(mark -> numbers.add(new NumberSurvey(mark)));
    this.orders = new ArrayList<>(orders);
  }

  static boolean isData(String cell) {
    String text = cell.strip();
    return Arrays.stream(DecimalMark.values()).anyMatch(mark -> Numeral.parse(text, mark) != null)
        || Arrays.stream(DateOrder.values()).anyMatch(order -> Stamp.parse(text, order) != null);
  }

  void add(String cell, Records.Syntax syntax, long line) {
    hasCells = true;
    if (firstText != null) {
      if (seenAfterText < GLANCE) {
        seenAfterText++;
        dataAfterText += isData(cell) ? 1 : 0;
      }
      return;
    }
    String text = cell.strip();
    if (Cells.isMissing(text) || (syntax == Records.Syntax.UNTYPED && text.equals(previous))) {
      return;
    }
    previous = text;
    if (syntax != Records.Syntax.UNTYPED) {
      numbers.removeIf(
          survey -> syntax == Records.Syntax.STRING || survey.mark() != DecimalMark.POINT);
    }
    isBoolean =
        isBoolean
            && syntax != Records.Syntax.STRING
            && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    addNumber(text, syntax, line);
    addStamp(text, line);
    if (!isBoolean && numbers.isEmpty() && orders.isEmpty()) {
      firstText = new Example(line, text);
    } else {
      values++;
    }
  }

  private void addNumber(String text, Records.Syntax syntax, long line) {
    for (int index = numbers.size() - 1; index >= 0; index--) {
      if (!numbers.get(index).add(text, syntax)) {
        numbers.remove(index);
      }
    }
    if (numbers.size() > 1 && openNumber == null && (text.contains(",") || text.contains("."))) {
      openNumber = new Example(line, text);
    }
  }

  private void addStamp(String text, long line) {
    Stamp latest = null;
    for (int index = orders.size() - 1; index >= 0; index--) {
      Stamp stamp = Stamp.parse(text, orders.get(index));
      if (stamp == null || (values > 0 && hasDates != (stamp.date() != null))) {
        orders.remove(index);
        continue;
      }
      if (latest != null && openDate == null && !latest.equals(stamp)) {
        openDate = new Example(line, text);
      }
      latest = stamp;
    }
    if (latest != null) {
      hasDates = latest.date() != null;
      hasTimes |= latest.time() != null;
      hasNanos |= latest.hasNanos();
      zoned = zoned == null && latest.offset() != null ? new Example(line, text) : zoned;
      local = local == null && latest.offset() == null ? new Example(line, text) : local;
    }
  }

  boolean isEmpty() {
    return !hasCells;
  }

  /// Tells what this column shows of the file's conventions.
  void testify(Conventions<DecimalMark> marks, Conventions<DateOrder> dates) {
    if (numbers.stream().anyMatch(NumberSurvey::hasFractions)) {
      marks.witness(numbers.stream().map(NumberSurvey::mark).toList());
    }
    if (numbers.stream().anyMatch(NumberSurvey::hasBothMarks)) {
      marks.prove();
    }
    dates.witness(orders);
  }

  /// The column's type and how its cells are read. `notes` is told what may surprise.
  Cells settle(
      String name,
      Optional<Type> given,
      Conventions<DecimalMark> marks,
      Conventions<DateOrder> dates,
      boolean suggestsComma,
      Consumer<String> notes) {
    if (given.equals(Optional.of(TEXT))
        || (given.isEmpty() && numbers.stream().anyMatch(NumberSurvey::hasCodes))) {
      return new Cells(TEXT, DecimalMark.POINT, DateOrder.DMY);
    }
    DecimalMark usual = marks.agreed().orElse(marks.allowed().getFirst());
    DecimalMark mark =
        numbers.size() == 1
            ? numbers.getFirst().mark()
            : numbers.isEmpty() || openNumber == null
                ? usual
                : markOfOpen(name, openNumber, marks, suggestsComma);
    DateOrder order = orders.size() == 1 ? orders.getFirst() : orderOfOpen(name, dates);
    Type type = given.orElseGet(() -> infer(name, mark, marks.isStated() || suggestsComma));
    if (given.isEmpty() && firstText != null && (values > 0 || 2 * dataAfterText > seenAfterText)) {
      notes.accept(
          "'%s' is text, as line %d holds '%s'."
              .formatted(name, firstText.line, TextSource.excerpt(firstText.text)));
    }
    return new Cells(type, mark, order);
  }

  private DecimalMark markOfOpen(
      String name, Example example, Conventions<DecimalMark> marks, boolean suggestsComma) {
    // Another column's `1,2` may be a list, which is too little to turn 52.123 into thousands.
    boolean doubtsComma = !suggestsComma && !marks.isProven() && example.text.contains(".");
    return marks
        .agreed()
        .filter(mark -> mark == DecimalMark.POINT || !doubtsComma)
        .or(
            () ->
                suggestsComma || example.text.contains(",") || marks.agreed().isPresent()
                    ? Optional.empty()
                    : Optional.of(DecimalMark.POINT))
        .orElseThrow(
            () ->
                Refusal.of(
                        INVALID_ARGUMENT,
                        "Line %d, column '%s': '%s' may have decimals or thousands, and nothing in"
                            + " the file says which.",
                        example.line,
                        name,
                        example.text)
                    .next("Give --decimal point or --decimal comma."));
  }

  private DateOrder orderOfOpen(String name, Conventions<DateOrder> dates) {
    if (openDate == null || orders.isEmpty() || dates.agreed().isPresent()) {
      return dates.agreed().orElse(dates.allowed().getFirst());
    }
    throw Refusal.of(
            INVALID_ARGUMENT,
            "Line %d, column '%s': '%s' may have the day or the month first, and nothing in the"
                + " file says which.",
            openDate.line,
            name,
            openDate.text)
        .next("Give --date-order dmy or --date-order mdy.");
  }

  private Type infer(String name, DecimalMark mark, boolean expectsComma) {
    if (values == 0 || firstText != null) {
      return TEXT;
    }
    if (isBoolean) {
      return Types.BooleanType.get();
    }
    for (NumberSurvey survey : numbers) {
      if (survey.mark() == mark) {
        // Digits between dots, with never a comma, are as likely an address or an article number.
        boolean isDotted =
            mark == DecimalMark.COMMA
                && numbers.size() == 1
                && !survey.hasFractions()
                && !expectsComma;
        return isDotted ? TEXT : survey.type();
      }
    }
    return temporal(name);
  }

  private Type temporal(String name) {
    if (zoned != null && local != null) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Column '%s' has a time zone on line %d and none on line %d.",
              name,
              zoned.line,
              local.line)
          .next("Give --type %s=timestamptz to take those without one as UTC.", name);
    }
    if (!hasDates) {
      return hasNanos ? TEXT : Types.TimeType.get();
    }
    return !hasTimes
        ? Types.DateType.get()
        : Types.fromPrimitiveString(
            (zoned == null ? "timestamp" : "timestamptz") + (hasNanos ? "_ns" : ""));
  }
}
