package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The rows of a CSV file or its kin, without title lines and empty rows.
final class DelimitedRecords implements Records {
  private final Splitter splitter;
  private final Layout layout;
  private final Optional<Long> lastLine;
  private final List<String> names;
  private final Doubts doubts;
  private long emptyRows;

  private DelimitedRecords(Splitter splitter, Layout layout, Reading reading) {
    this.splitter = splitter;
    this.layout = layout;
    lastLine = reading.lastLine();
    names = layout.header().stream().map(String::strip).toList();
    doubts = new Doubts(layout, reading);
  }

  static Opener opener(InputBytes bytes, Reading reading) throws IOException {
    Layout layout = Layout.of(() -> decoded(bytes, reading, Progress.IGNORED), reading);
    return progress ->
        new DelimitedRecords(
            new Splitter(decoded(bytes, reading, progress), layout.delimiter()), layout, reading);
  }

  /// A decoder of its own throws on bytes that are not text, where the default replaces them.
  private static Reader decoded(InputBytes bytes, Reading reading, Progress progress)
      throws IOException {
    return new InputStreamReader(bytes.open(progress), reading.encoding().newDecoder());
  }

  @Override
  public boolean next() throws IOException {
    while (splitter.next() && line() <= lastLine.orElse(Long.MAX_VALUE)) {
      if (line() <= layout.headerLine()) {
        continue;
      }
      List<String> fields = splitter.fields();
      if (isBlankFrom(0) && !(names.size() == 1 && splitter.wasQuoted(0))) {
        emptyRows++;
        continue;
      }
      check(fields);
      return true;
    }
    doubts.raise();
    return false;
  }

  private void check(List<String> fields) {
    if (fields.size() != names.size()
        && (fields.size() < names.size() || !isBlankFrom(names.size()))) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Line %d has %d fields, and the header has %d.",
              line(),
              fields.size(),
              names.size())
          .next(
              "Mend that line, or say how the file is laid out with --delimiter, --header-line or"
                  + " --last-line.");
    }
    if (names.size() > 1 && fields.equals(layout.header())) {
      throw Refusal.of(INVALID_ARGUMENT, "Line %d repeats the header.", line())
          .next("Remove it, or load each part with --append.");
    }
    doubts.see(fields, line());
  }

  private boolean isBlankFrom(int start) {
    List<String> fields = splitter.fields();
    for (int index = start; index < fields.size(); index++) {
      if (!fields.get(index).isBlank()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable String cell(int column) {
    String field = splitter.fields().get(column);
    String text = layout.isPadded() && !splitter.wasQuoted(column) ? field.strip() : field;
    return text.isEmpty() && (layout.quotesEverything() || !splitter.wasQuoted(column))
        ? null
        : text;
  }

  @Override
  public Syntax syntax(int column) {
    return Syntax.UNTYPED;
  }

  @Override
  public long line() {
    return splitter.line();
  }

  @Override
  public boolean suggestsDecimalComma() {
    return layout.delimiter() == ';';
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (layout.titles() > 0) {
      notes.add(
          "Took line %d as the header, and what is above it as a title."
              .formatted(layout.headerLine()));
    }
    if (emptyRows > 0) {
      notes.add("Empty rows skipped: %d.".formatted(emptyRows));
    }
    return notes;
  }

  @Override
  public void close() throws IOException {
    splitter.close();
  }
}
