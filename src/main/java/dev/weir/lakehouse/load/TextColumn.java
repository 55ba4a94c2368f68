package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/// A column whose type is settled. It checks each value, and brings it to standard spelling.
final class TextColumn {
  /// Where the type comes from.
  enum Basis {
    INFERRED,
    /// A person or a database said so. Text is then kept letter for letter.
    STATED,
    /// The table's, which nobody asked for.
    INHERITED
  }

  /// Dates in other spellings are slow to read, and a column has few different ones.
  private static final int MOST_REMEMBERED = 4096;

  private final int position;
  private final String name;
  private final Cells cells;
  private final Basis basis;
  private final boolean isText;
  private final Map<String, String> remembered = new HashMap<>();

  private boolean hasMissingMarks;
  private boolean hasStraySpaces;
  private boolean hasShortYears;
  private long errors;
  private long firstErrorLine;

  TextColumn(int position, String name, Cells cells, Basis basis) {
    this.position = position;
    this.name = name;
    this.cells = cells;
    this.basis = basis;
    isText = cells.type().typeId() == Type.TypeID.STRING;
  }

  int position() {
    return position;
  }

  String name() {
    return name;
  }

  Type type() {
    return cells.type();
  }

  String unit() {
    return cells.unit();
  }

  /// The current row's value, valid until the next row, or null if it has none.
  @Nullable Cell read(Records records) {
    Cell cell = records.cell(position);
    if (cell == null) {
      return null;
    }
    if (isText) {
      return basis == Basis.STATED ? cell : tidied(cell);
    }
    if (cells.type().typeId() == Type.TypeID.BINARY) {
      return cell;
    }
    cell.strip();
    Shape shape = cell.shape();
    if (cells.takesAsItStands(shape, cell.syntax())) {
      if (shape.needsRespelling()) {
        cell.respellNumber();
      }
      return cell;
    }
    String standard = respelt(cell, records);
    return standard == null ? null : cell.set(standard, Cell.Syntax.LITERAL);
  }

  private @Nullable Cell tidied(Cell cell) {
    cell.compose();
    if (cell.syntax() != Cell.Syntax.UNTYPED) {
      return cell;
    }
    hasStraySpaces |= cell.strip();
    return cell.length() == 0 ? null : cell;
  }

  private @Nullable String respelt(Cell cell, Records records) {
    String text = cell.text();
    if (Cells.isMissing(text)) {
      if (Cells.isError(text)) {
        firstErrorLine = errors++ == 0 ? records.line() : firstErrorLine;
      } else {
        hasMissingMarks |= !text.isEmpty();
      }
      return null;
    }
    boolean isDate = cells.type().typeId() == Type.TypeID.DATE;
    String standard = isDate ? remembered.get(text) : null;
    if (standard != null) {
      return standard;
    }
    if (cells.lacksOrderFor(text)) {
      throw StampSurvey.openOrder(records.line(), name, text);
    }
    standard = cells.standard(text, cell.syntax());
    if (standard == null && basis == Basis.STATED) {
      standard = cells.standardOfStatedDate(text);
      hasShortYears |= Cells.hasShortYear(text);
    }
    if (standard == null) {
      throw TextSource.misfit(records.place(), name, text, cells.type());
    }
    if (basis == Basis.INHERITED && cells.isCode(text)) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "%s, column '%s': '%s' looks like a code, and the table would keep only its number.",
              records.place(),
              name,
              TextSource.excerpt(text))
          .next(
              "Nothing was loaded. Add --type '%s=%s' if it is a number, or make the table again"
                  + " with that column as a string.",
              name, cells.type());
    }
    if (isDate && remembered.size() < MOST_REMEMBERED) {
      remembered.put(text, standard);
    }
    return standard;
  }

  /// Whether [#read] would hand on every value that the survey saw just as it is written.
  boolean changesNothingOf(ColumnSurvey survey) {
    if (isText) {
      return basis == Basis.STATED || survey.isTidy();
    }
    return survey.isTidy()
        && survey
            .examplesOfAll(cells)
            .filter(
                examples ->
                    examples.stream()
                        .allMatch(
                            cell ->
                                !cell.shape().needsRespelling()
                                    && cells.takesAsItStands(cell.shape(), cell.syntax())))
            .isPresent();
  }

  /// After the last row.
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (hasMissingMarks) {
      notes.add("In '%s', marks such as NA and NULL were read as no value.".formatted(name));
    }
    if (errors > 0) {
      notes.add(
          "In '%s', spreadsheet errors were read as no value: %d, the first on line %d."
              .formatted(name, errors, firstErrorLine));
    }
    if (hasShortYears) {
      notes.add(
          "In '%s', years of two digits were read as %d to %d."
              .formatted(name, Cells.FIRST_SHORT_YEAR, Cells.FIRST_SHORT_YEAR + 99));
    }
    if (hasStraySpaces) {
      notes.add("In '%s', spaces around values were dropped.".formatted(name));
    }
    return notes;
  }
}
