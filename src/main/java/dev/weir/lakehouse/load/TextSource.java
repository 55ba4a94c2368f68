package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.UNSUPPORTED;

import dev.weir.lakehouse.load.Reading.DateOrder;
import dev.weir.lakehouse.load.Reading.DecimalMark;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/// A text file, read twice: once to settle each column's type from all its values, and once to
/// check each value and hand it on in standard spelling. Memory does not grow with the file.
final class TextSource implements Source {
  private static final double SURVEY_SHARE = 0.3;
  private static final int LONGEST_EXCERPT = 60;

  /// `position` is the column's place in the file.
  private record Column(int position, String name, Cells cells, boolean inheritsType) {}

  private final Records.Opener opener;
  private final Path folder;
  private final Progress progress;
  private final List<Column> columns = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final BitSet hasMissingMarks = new BitSet();

  TextSource(Records.Opener opener, Reading reading, Path folder, Progress progress)
      throws IOException, InterruptedException {
    this.opener = opener;
    this.folder = folder;
    this.progress = progress;
    Conventions<DecimalMark> marks =
        new Conventions<>(List.of(DecimalMark.values()), reading.decimalMark());
    Conventions<DateOrder> dates =
        new Conventions<>(List.of(DateOrder.values()), reading.dateOrder());
    try (Records records = opener.open(done -> progress.report(done * SURVEY_SHARE))) {
      List<ColumnSurvey> surveys =
          survey(records, () -> new ColumnSurvey(marks.allowed(), dates.allowed()));
      surveys.forEach(survey -> survey.testify(marks, dates));
      notes.addAll(records.notes());
      List<Integer> kept =
          IntStream.range(0, surveys.size())
              .filter(
                  index -> !records.names().get(index).isBlank() || !surveys.get(index).isEmpty())
              .boxed()
              .toList();
      List<String> names = distinctNames(records.names(), kept);
      List<Optional<Type>> given = reading.typesOf(names);
      for (int index = 0; index < kept.size(); index++) {
        String name = names.get(index);
        if (!given.get(index).map(Cells::canRead).orElse(true)) {
          throw Refusal.of(
                  UNSUPPORTED,
                  "Column '%s' is %s, which text cannot fill.",
                  name,
                  given.get(index).orElseThrow())
              .next("Load a Parquet file.");
        }
        Cells cells =
            surveys
                .get(kept.get(index))
                .settle(
                    name,
                    given.get(index),
                    marks,
                    dates,
                    records.suggestsDecimalComma(),
                    notes::add);
        columns.add(new Column(kept.get(index), name, cells, reading.inheritsType(name)));
      }
    }
    if (columns.isEmpty()) {
      throw Refusal.of(INVALID_ARGUMENT, "The file has no columns.")
          .next("Check that it is the right file.");
    }
  }

  private static List<ColumnSurvey> survey(Records records, Supplier<ColumnSurvey> blank)
      throws IOException, InterruptedException {
    List<ColumnSurvey> surveys = new ArrayList<>();
    while (true) {
      boolean hasRow = advance(records);
      while (surveys.size() < records.names().size()) {
        surveys.add(blank.get());
      }
      if (!hasRow) {
        return surveys;
      }
      for (int index = 0; index < surveys.size(); index++) {
        String cell = records.cell(index);
        if (cell != null) {
          surveys.get(index).add(cell, records.syntax(index), records.line());
        }
      }
    }
  }

  private static boolean advance(Records records) throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return records.next();
  }

  /// SQL does not tell names apart by letter case. A name that the file uses is never made up.
  private List<String> distinctNames(List<String> header, List<Integer> kept) {
    Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    written.addAll(header);
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (int position : kept) {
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
      names.add(name);
    }
    return names;
  }

  @Override
  public List<NestedField> columns() {
    return columns.stream()
        .map(column -> NestedField.optional(column.position + 1, column.name, column.cells.type()))
        .toList();
  }

  @Override
  public void read(Batches batches) throws IOException, InterruptedException {
    try (Records records =
            opener.open(done -> progress.report(SURVEY_SHARE + done * (1 - SURVEY_SHARE)));
        Spool spool = new Spool(folder, columns(), batches)) {
      while (advance(records)) {
        for (Column column : columns) {
          copy(records, column, spool);
        }
        spool.endRow();
      }
      spool.finish();
    }
    columns.stream()
        .filter(column -> hasMissingMarks.get(column.position))
        .forEach(
            column ->
                notes.add(
                    "In '%s', marks such as NA and NULL were read as no value."
                        .formatted(column.name)));
  }

  private void copy(Records records, Column column, Spool spool) {
    String cell = records.cell(column.position);
    if (cell == null) {
      spool.plain("");
    } else if (column.cells.type().typeId() == Type.TypeID.STRING) {
      spool.text(cell);
    } else {
      String text = cell.strip();
      boolean isMissing = Cells.isMissing(text);
      String standard = isMissing ? "" : column.cells.standard(text);
      if (standard == null) {
        throw misfit("Line " + records.line(), column.name, text, column.cells.type());
      }
      if (column.inheritsType && column.cells.isCode(text)) {
        throw Refusal.of(
                INVALID_ARGUMENT,
                "Line %d, column '%s': '%s' looks like a code, and the table would keep only its"
                    + " number.",
                records.line(),
                column.name,
                excerpt(text))
            .next(
                "Nothing was loaded. Add --type '%s=%s' if it is a number, or make the table again"
                    + " with that column as a string.",
                column.name, column.cells.type());
      }
      if (isMissing && !text.isEmpty()) {
        hasMissingMarks.set(column.position);
      }
      spool.plain(standard);
    }
  }

  static Refusal misfit(String place, String column, String value, Type type) {
    return Refusal.of(
            INVALID_ARGUMENT,
            "%s, column '%s': '%s' does not fit %s as it stands.",
            place,
            column,
            excerpt(value),
            type)
        .next(
            "Nothing was loaded. Mend the value, or make the table with another --type for the"
                + " column.");
  }

  static String excerpt(String value) {
    return value.length() > LONGEST_EXCERPT ? value.substring(0, LONGEST_EXCERPT) + "…" : value;
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }
}
