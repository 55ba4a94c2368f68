package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/// A table of text, read twice: once to settle each column's type from all its values, and once to
/// check each value and hand it on in standard spelling. Memory does not grow with the table.
final class TextSource implements Source {
  private static final double SURVEY_SHARE = 0.3;
  private static final int LONGEST_EXCERPT = 60;

  private final Records.Opener opener;
  private final Closeable input;
  private final Path folder;
  private final Progress progress;
  private final Survey survey;
  private final Set<String> laterNotes = new LinkedHashSet<>();
  private List<TextColumn> columns;

  /// Closing this closes `input`.
  TextSource(
      Records.Opener opener, Closeable input, Reading reading, Path folder, Progress progress)
      throws IOException, InterruptedException {
    this.opener = opener;
    this.input = input;
    this.folder = folder;
    this.progress = progress;
    try (Records records = opener.open(done -> progress.report(done * SURVEY_SHARE))) {
      survey = new Survey(records, reading);
    }
    columns = survey.columns(reading);
  }

  @FunctionalInterface
  interface Preparation {
    Records.Opener prepare() throws IOException;
  }

  /// Closes `input` if it fails.
  static TextSource owning(
      Closeable input, Preparation preparation, Reading reading, Path folder, Progress progress)
      throws IOException, InterruptedException {
    try {
      return new TextSource(preparation.prepare(), input, reading, folder, progress);
    } catch (IOException | InterruptedException | RuntimeException e) {
      try (input) {
        throw e;
      }
    }
  }

  @Override
  public List<NestedField> columns() {
    return columns.stream()
        .map(column -> NestedField.optional(column.position() + 1, column.name(), column.type()))
        .toList();
  }

  @Override
  public boolean isOpen(int column) {
    return survey.isOpen(column);
  }

  @Override
  public String unit(int column) {
    return columns.get(column).unit();
  }

  @Override
  public void retype(Reading reading) {
    columns = survey.columns(reading);
  }

  @Override
  public void read(Batches batches) throws IOException, InterruptedException {
    Optional<PlainCsv> plain =
        opener.plain().filter(_ -> columns.stream().allMatch(survey::isStandard));
    if (plain.isPresent()) {
      batches.accept(plain.get().select(columns, folder), plain.get().rows());
    } else {
      spool(batches);
    }
  }

  private void spool(Batches batches) throws IOException, InterruptedException {
    try (Records records =
            opener.open(done -> progress.report(SURVEY_SHARE + done * (1 - SURVEY_SHARE)));
        Spool spool = new Spool(folder, columns(), batches)) {
      TextColumn[] all = columns.toArray(TextColumn[]::new);
      while (records.advance()) {
        for (TextColumn column : all) {
          spool.add(column.read(records));
        }
        spool.endRow();
      }
      spool.finish();
      laterNotes.addAll(records.notes());
    }
    columns.forEach(column -> laterNotes.addAll(column.notes()));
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
    return Stream.concat(survey.notes().stream(), laterNotes.stream()).distinct().toList();
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
