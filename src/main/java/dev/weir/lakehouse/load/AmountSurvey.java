package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.lakehouse.load.ColumnSurvey.Example;
import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Whether all of a column's values are amounts, and with which unit and decimal mark.
final class AmountSurvey {
  /// One for each decimal mark that still fits.
  private final List<NumberSurvey> numbers = new ArrayList<>();

  private String unit = "";
  private boolean hasBareNumbers;
  private @Nullable Example openNumber;

  AmountSurvey(List<DecimalMark> marks) {
    marks.forEach(mark -> numbers.add(new NumberSurvey(mark)));
  }

  /// Amounts in two units cannot be added, and beside `12%` a bare `12` may mean either.
  void add(String text, Cell.Syntax syntax, long line) {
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

  void ruleOut() {
    numbers.clear();
  }

  boolean isPossible() {
    return !numbers.isEmpty();
  }

  boolean hasCodes() {
    return numbers.stream().anyMatch(NumberSurvey::hasCodes);
  }

  String unit() {
    return unit;
  }

  void testify(Conventions<DecimalMark> marks) {
    if (numbers.stream().anyMatch(NumberSurvey::hasFractions)) {
      marks.witness(numbers.stream().map(NumberSurvey::mark).toList());
    }
    if (numbers.stream().anyMatch(NumberSurvey::hasBothMarks)) {
      marks.prove();
    }
  }

  DecimalMark mark(String name, Conventions<DecimalMark> marks, boolean suggestsComma) {
    if (numbers.size() == 1) {
      return numbers.getFirst().mark();
    }
    return numbers.isEmpty() || openNumber == null
        ? marks.agreed().orElse(marks.allowed().getFirst())
        : markOfOpen(name, openNumber, marks, suggestsComma);
  }

  private DecimalMark markOfOpen(
      String name, Example example, Conventions<DecimalMark> marks, boolean suggestsComma) {
    // Another column's `1,2` may be a list, which is too little to turn 52.123 into thousands.
    boolean doubtsComma = !suggestsComma && !marks.isProven() && example.text().contains(".");
    // Dollars, pounds, yen and rupees are written with a point, and other currencies either way.
    boolean usesPoint = example.text().matches("[-(]*[$£¥₹].*");
    boolean isOpen =
        !usesPoint
            && (example.text().contains(",")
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
                        example.line(),
                        name,
                        example.text())
                    .next("Give --decimal point or --decimal comma."));
  }

  /// Empty if the values are no numbers with this mark.
  Optional<Type> type(DecimalMark mark, boolean expectsComma) {
    for (NumberSurvey survey : numbers) {
      if (survey.mark() == mark) {
        // Digits between dots, with never a comma, are as likely an address or an article number.
        boolean isDotted =
            mark == DecimalMark.COMMA
                && numbers.size() == 1
                && !survey.hasFractions()
                && !expectsComma
                && unit.isEmpty();
        return Optional.of(
            isDotted ? Types.StringType.get() : survey.type(unit.equals(Measure.PERCENT) ? 2 : 0));
      }
    }
    return Optional.empty();
  }
}
