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

  record Example(long line, String text) {}

  private final AmountSurvey amounts;
  private final StampSurvey stamps;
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
  private boolean isAllSerials = true;
  private @Nullable Example first;
  private @Nullable Example firstText;
  private int seenAfterText;
  private int dataAfterText;

  ColumnSurvey(List<DecimalMark> marks, List<DateOrder> orders) {
    amounts = new AmountSurvey(marks);
    stamps = new StampSurvey(orders);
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
    if (!Cells.isMissing(text) && !(stamps.hasDates() && remembered.contains(text))) {
      add(text, cell.syntax(), line);
    }
  }

  private void add(String text, Cell.Syntax syntax, long line) {
    if (syntax == Cell.Syntax.STRING) {
      amounts.ruleOut();
    }
    first = first == null ? new Example(line, text) : first;
    isAllSerials = isAllSerials && Cells.isSerial(text);
    isBoolean =
        isBoolean
            && syntax != Cell.Syntax.STRING
            && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    if (amounts.isPossible()) {
      amounts.add(text, syntax, line);
    }
    stamps.add(text, line, values == 0);
    if (stamps.hasDatesAlone() && remembered.size() < MOST_REMEMBERED) {
      remembered.add(text);
    }
    if (!isBoolean && !amounts.isPossible() && !stamps.isPossible()) {
      firstText = new Example(line, text);
    } else {
      values++;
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
    return !amounts.unit().isEmpty();
  }

  /// Whether no value shows a type.
  boolean isOpen() {
    return values == 0 && firstText == null;
  }

  /// Tells what this column shows of the file's conventions.
  void testify(Conventions<DecimalMark> marks, Conventions<DateOrder> dates) {
    amounts.testify(marks);
    stamps.testify(dates);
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
    String unit = amounts.unit();
    boolean hasWordForUnit = !unit.isEmpty() && !Measure.isSymbol(unit);
    if (given.isEmpty() && hasWordForUnit && amounts.isPossible()) {
      notes.accept(
          "'%s' is text, as its numbers carry '%s'. Give it a --type to read the numbers alone."
              .formatted(name, unit));
    }
    if (given.equals(Optional.of(TEXT))
        || (given.isEmpty() && amounts.isPossible() && (hasWordForUnit || amounts.hasCodes()))) {
      return new Cells(TEXT, DecimalMark.POINT, Optional.empty(), "");
    }
    DecimalMark mark = amounts.mark(name, marks, suggestsComma);
    Optional<DateOrder> order = stamps.order(name, dates);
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

  private Type infer(String name, DecimalMark mark, boolean expectsComma) {
    if (values == 0 || firstText != null) {
      return TEXT;
    }
    if (isBoolean) {
      return Types.BooleanType.get();
    }
    return amounts.type(mark, expectsComma).orElseGet(() -> stamps.type(name));
  }
}
