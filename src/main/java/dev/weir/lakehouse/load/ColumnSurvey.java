package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.lakehouse.load.Reading.DateOrder;
import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Sees every value of a column, and keeps the readings that fit them all.
final class ColumnSurvey {
  private static final Type TEXT = Types.StringType.get();

  /// How many values after the first text show whether that was the odd one out.
  private static final int GLANCE = 50;

  private static final int MOST_REMEMBERED = 4096;

  /// How programs print the odd very small or large double. These can neither overflow nor vanish.
  private static final Pattern EXPONENTIAL =
      Pattern.compile("-?[1-9](\\.\\d{1,20})?[eE][-+]\\d\\d?");

  private static final Pattern NAME_OF_DATE =
      Pattern.compile(
          "(?i)(?!.*(\\b|_)(per|to|a)[ _]|.*[ _](id|key|sk|no|count)$)((.*[ _])?(day|at)|(.*["
              + " _]|.*(?=(?-i:Date))|.*(?=datum))?(date|datum|datetime|timestamp)|date[ _].*)");

  private record Example(long line, String text) {}

  private final List<NumberSurvey> numbers = new ArrayList<>();
  private final List<DateOrder> orders;
  private boolean isBoolean = true;
  private boolean hasCells;
  private long values;

  /// The shapes and the dates that have been seen, which have nothing more to tell.
  private final BitSet shapes = new BitSet();

  private final Set<String> remembered = new HashSet<>();
  private final List<Cell> examples = new ArrayList<>();
  private boolean isAllStandard = true;
  private boolean hasExponents;
  private boolean isTidy = true;
  private String unit = "";
  private boolean hasBareNumbers;
  private boolean isAllSerials = true;
  private boolean hasDates;
  private boolean hasTimes;
  private boolean hasNanos;
  private @Nullable Example first;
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
    Measure measure = Measure.of(text);
    String number = Measure.isSymbol(measure.unit()) ? measure.number() : text;
    return Arrays.stream(DecimalMark.values()).anyMatch(mark -> Numeral.parse(number, mark) != null)
        || Arrays.stream(DateOrder.values()).anyMatch(order -> Stamp.parse(text, order) != null);
  }

  void add(Cell cell, long line) {
    hasCells = true;
    if (cell.strip()) {
      isTidy = false;
    }
    if (firstText != null) {
      isTidy = isTidy && !cell.compose();
      if (seenAfterText < GLANCE) {
        seenAfterText++;
        dataAfterText += isData(cell.text()) ? 1 : 0;
      }
      return;
    }
    int key = cell.shape().key();
    if (key < 0) {
      isAllStandard = isAllStandard && EXPONENTIAL.matcher(cell.text()).matches();
      hasExponents = true;
      isTidy = isTidy && !cell.compose();
    } else {
      int seen =
          3 * key
              + switch (cell.syntax()) {
                case UNTYPED, QUOTED -> 0;
                case STRING -> 1;
                case LITERAL -> 2;
              };
      if (!shapes.get(seen)) {
        examples.add(new Cell().set(cell.text(), cell.syntax()));
        shapes.set(seen);
      } else if (cell.shape().isSafeAsDouble()) {
        return;
      }
    }
    String text = cell.text();
    if (!Cells.isMissing(text) && !(hasDates && remembered.contains(text))) {
      add(text, cell.syntax(), line);
    }
  }

  private void add(String text, Cell.Syntax syntax, long line) {
    if (syntax == Cell.Syntax.STRING) {
      numbers.clear();
    }
    first = first == null ? new Example(line, text) : first;
    isAllSerials = isAllSerials && Cells.isSerial(text);
    isBoolean =
        isBoolean
            && syntax != Cell.Syntax.STRING
            && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    if (!numbers.isEmpty()) {
      addNumber(text, syntax, line);
    }
    addStamp(text, line);
    if (hasDates && !hasTimes && remembered.size() < MOST_REMEMBERED) {
      remembered.add(text);
    }
    if (!isBoolean && numbers.isEmpty() && orders.isEmpty()) {
      firstText = new Example(line, text);
    } else {
      values++;
    }
  }

  /// Amounts in two units cannot be added, and beside `12%` a bare `12` may mean either.
  private void addNumber(String text, Cell.Syntax syntax, long line) {
    Measure measure = Measure.of(text);
    hasBareNumbers |= measure.unit().isEmpty() && !text.equals("0");
    String common = unit.isEmpty() ? measure.unit() : unit;
    if (hasBareNumbers && common.equals(Measure.PERCENT)) {
      numbers.clear();
      unit = "";
    } else if (!measure.unit().isEmpty() && !measure.unit().equals(common)) {
      numbers.clear();
    }
    for (int index = numbers.size() - 1; index >= 0; index--) {
      if (!numbers.get(index).add(measure.number(), syntax)) {
        numbers.remove(index);
      }
    }
    unit = numbers.isEmpty() ? unit : common;
    if (numbers.size() > 1
        && openNumber == null
        && syntax != Cell.Syntax.LITERAL
        && (text.contains(",") || text.contains("."))) {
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

  boolean hasCells() {
    return hasCells;
  }

  /// No value has spaces around it, or loose accents.
  boolean isTidy() {
    return isTidy;
  }

  /// One value of each [Shape], if all values have one or are doubles with an exponent.
  Optional<List<Cell>> examplesOfAll(Cells cells) {
    boolean takesExponents =
        cells.type().equals(Types.DoubleType.get()) && cells.mark() == DecimalMark.POINT;
    return isAllStandard && firstText == null && (takesExponents || !hasExponents)
        ? Optional.of(examples)
        : Optional.empty();
  }

  boolean hasUnit() {
    return !unit.isEmpty();
  }

  /// Whether no value shows a type.
  boolean isOpen() {
    return values == 0 && firstText == null;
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
      TextColumn.Basis basis,
      Conventions<DecimalMark> marks,
      Conventions<DateOrder> dates,
      boolean suggestsComma,
      Consumer<String> notes) {
    boolean hasWordForUnit = !unit.isEmpty() && !Measure.isSymbol(unit);
    if (given.isEmpty() && hasWordForUnit && !numbers.isEmpty()) {
      notes.accept(
          "'%s' is text, as its numbers carry '%s'. Give it a --type to read the numbers alone."
              .formatted(name, unit));
    }
    if (given.equals(Optional.of(TEXT))
        || (given.isEmpty()
            && !numbers.isEmpty()
            && (hasWordForUnit || numbers.stream().anyMatch(NumberSurvey::hasCodes)))) {
      return new Cells(TEXT, DecimalMark.POINT, Optional.empty(), "");
    }
    DecimalMark usual = marks.agreed().orElse(marks.allowed().getFirst());
    DecimalMark mark =
        numbers.size() == 1
            ? numbers.getFirst().mark()
            : numbers.isEmpty() || openNumber == null
                ? usual
                : markOfOpen(name, openNumber, marks, suggestsComma);
    Optional<DateOrder> order = order(name, dates);
    Type type = given.orElseGet(() -> infer(name, mark, marks.isStated() || suggestsComma));
    if (given.isEmpty()) {
      requireNoSerials(name, type);
      explain(name).ifPresent(notes);
    }
    boolean dropsUnit =
        !type.equals(TEXT)
            && !unit.isEmpty()
            && (!hasWordForUnit || basis == TextColumn.Basis.STATED);
    if (dropsUnit) {
      notes.accept(
          unit.equals(Measure.PERCENT)
              ? "'%s' holds fractions: 12%% is 0.12.".formatted(name)
              : "'%s' is in %s.".formatted(name, unit));
    }
    return new Cells(type, mark, order, dropsUnit ? unit : "");
  }

  /// A sheet's dates lose their format easily, and would then be summed.
  private void requireNoSerials(String name, Type type) {
    if (isAllSerials
        && first != null
        && firstText == null
        && NAME_OF_DATE.matcher(name).matches()) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Line %d, column '%s': %s may be a number, or a spreadsheet's way to store a date.",
              first.line,
              name,
              first.text)
          .next(
              "Give --type '%s=%s' or --type '%s=%s'.",
              name, type.equals(Types.LongType.get()) ? "date" : "timestamp", name, type);
    }
  }

  private Optional<String> explain(String name) {
    if (firstText == null) {
      return Optional.empty();
    }
    String example = TextSource.excerpt(firstText.text);
    if (Cells.hasShortYear(example)) {
      return Optional.of(
          "'%s' is text, as line %d holds '%s', with no full year. Give --type '%s=date' if it is a date."
              .formatted(name, firstText.line, example, name));
    }
    return values > 0 || 2 * dataAfterText > seenAfterText
        ? Optional.of(
            "'%s' is text, as line %d holds '%s'.".formatted(name, firstText.line, example))
        : Optional.empty();
  }

  private DecimalMark markOfOpen(
      String name, Example example, Conventions<DecimalMark> marks, boolean suggestsComma) {
    // Another column's `1,2` may be a list, which is too little to turn 52.123 into thousands.
    boolean doubtsComma = !suggestsComma && !marks.isProven() && example.text.contains(".");
    // Dollars, pounds, yen and rupees are written with a point, and other currencies either way.
    boolean usesPoint = example.text.matches("[-(]*[$£¥₹].*");
    boolean isOpen =
        !usesPoint
            && (example.text.contains(",")
                || (Measure.isSymbol(unit) && !unit.equals(Measure.PERCENT)));
    return marks
        .agreed()
        .filter(mark -> mark == DecimalMark.POINT || !doubtsComma)
        .or(
            () ->
                suggestsComma || isOpen || marks.agreed().isPresent()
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

  private Optional<DateOrder> order(String name, Conventions<DateOrder> dates) {
    if (orders.size() == 1) {
      return Optional.of(orders.getFirst());
    }
    if (dates.isStated()) {
      return Optional.of(dates.allowed().getFirst());
    }
    if (orders.isEmpty() || dates.agreed().isPresent()) {
      return dates.agreed();
    }
    if (openDate != null) {
      throw openOrder(openDate.line, name, openDate.text);
    }
    // Each value reads the same both ways.
    return Optional.of(orders.getFirst());
  }

  static Refusal openOrder(long line, String column, String text) {
    return Refusal.of(
            INVALID_ARGUMENT,
            "Line %d, column '%s': '%s' may have the day or the month first, and nothing in the"
                + " file says which.",
            line,
            column,
            TextSource.excerpt(text))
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
                && !expectsComma
                && unit.isEmpty();
        return isDotted ? TEXT : survey.type(unit.equals(Measure.PERCENT) ? 2 : 0);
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
