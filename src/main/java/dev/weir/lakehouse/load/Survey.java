package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.UNSUPPORTED;

import dev.weir.lakehouse.load.Reading.DateOrder;
import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/// The first pass over a table of text, which names its columns and settles their types from all
/// their values. Loads and seeds both start here.
final class Survey {
  private final Conventions<DecimalMark> marks;
  private final Conventions<DateOrder> dates;
  private final List<ColumnSurvey> surveys = new ArrayList<>();
  private final List<Optional<Type>> declared = new ArrayList<>();
  private final List<Integer> positions;
  private final List<String> names;
  private final boolean suggestsComma;
  private final Reading firstReading;
  private final Set<String> notes = new LinkedHashSet<>();

  Survey(Records records, Reading reading) throws IOException, InterruptedException {
    marks = new Conventions<>(List.of(DecimalMark.values()), reading.decimalMark());
    dates = new Conventions<>(List.of(DateOrder.values()), reading.dateOrder());
    suggestsComma = records.suggestsDecimalComma();
    firstReading = reading;
    widen(records);
    if (declared.isEmpty() || declared.stream().anyMatch(Optional::isEmpty)) {
      while (records.advance()) {
        see(records);
      }
    }
    surveys.forEach(survey -> survey.testify(marks, dates));
    notes.addAll(records.notes());
    positions =
        IntStream.range(0, surveys.size())
            .filter(index -> !records.names().get(index).isBlank() || surveys.get(index).hasCells())
            .boxed()
            .toList();
    if (positions.isEmpty()) {
      throw Refusal.of(INVALID_ARGUMENT, "The file has no columns.")
          .next("Check that it is the right file.");
    }
    names = distinctNames(records.names());
  }

  private void see(Records records) {
    widen(records);
    long line = records.line();
    for (int index = 0; index < surveys.size(); index++) {
      Cell cell = records.cell(index);
      if (cell != null && declared.get(index).isEmpty()) {
        surveys.get(index).add(cell, line);
      }
    }
  }

  /// A declared type spares the survey, unless the column is to become another.
  private void widen(Records records) {
    while (surveys.size() < records.names().size()) {
      int index = surveys.size();
      declared.add(
          records
              .declaredType(index)
              .filter(
                  own ->
                      firstReading
                          .typeOf(records.names().get(index))
                          .map(own::equals)
                          .orElse(true)));
      surveys.add(new ColumnSurvey(marks.allowed(), dates.allowed()));
    }
  }

  /// SQL does not tell names apart by letter case. A name that the file uses is never made up.
  private List<String> distinctNames(List<String> header) {
    Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    written.addAll(header);
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> distinct = new ArrayList<>();
    for (int position : positions) {
      String own = header.get(position);
      String base = own.isBlank() ? "column_" + (position + 1) : own;
      String name = base;
      for (int copy = 2;
          taken.contains(name) || (!name.equals(own) && written.contains(name));
          copy++) {
        name = base + "_" + copy;
      }
      if (!name.equals(own)) {
        notes.add("Column %d has no name of its own, and is '%s'.".formatted(position + 1, name));
      }
      taken.add(name);
      distinct.add(name);
    }
    return distinct;
  }

  List<String> names() {
    return names;
  }

  /// Whether no value shows what type the column should have.
  boolean isOpen(int index) {
    int position = positions.get(index);
    return declared.get(position).isEmpty() && surveys.get(position).isOpen();
  }

  boolean isStandard(TextColumn column) {
    return column.changesNothingOf(surveys.get(column.position()));
  }

  boolean hasUnit(int index) {
    return surveys.get(positions.get(index)).hasUnit();
  }

  /// The columns, with the types that `reading` gives or else their own.
  List<TextColumn> columns(Reading reading) {
    List<Optional<Type>> given = reading.typesOf(names);
    List<TextColumn> columns = new ArrayList<>();
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      int position = positions.get(index);
      Optional<Type> own = declared.get(position);
      Optional<Type> type = given.get(index).or(() -> own);
      if (!type.equals(own) && !type.map(Cells::canRead).orElse(true)) {
        throw Refusal.of(
                UNSUPPORTED, "Column '%s' is %s, which text cannot fill.", name, type.orElseThrow())
            .next("Load a Parquet file.");
      }
      if (own.equals(Optional.of(Types.StringType.get())) && !type.equals(own)) {
        throw Refusal.of(
                CommonCode.CONFLICT,
                "Column '%s' is now text, and was %s.",
                name,
                type.orElseThrow())
            .next("Load it again with --replace.");
      }
      TextColumn.Basis basis =
          reading.inheritsType(name) && !type.equals(own)
              ? TextColumn.Basis.INHERITED
              : type.isPresent() ? TextColumn.Basis.STATED : TextColumn.Basis.INFERRED;
      Cells cells =
          surveys.get(position).settle(name, type, basis, marks, dates, suggestsComma, notes::add);
      columns.add(new TextColumn(position, name, cells, basis));
    }
    return columns;
  }

  /// Complete after [#columns].
  Set<String> notes() {
    return notes;
  }
}
