package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// How a delimited file is laid out, going by its first rows. A wrong guess cannot pass unseen:
/// every row is later held to the header's width.
///
/// @param headerLine 0 if there is no header
/// @param titles how many lines with text stand above the header
/// @param quotesEverything so that `""` is a missing value, and not an empty text
/// @param isPadded a space follows each delimiter
record Layout(
    char delimiter,
    long headerLine,
    List<String> header,
    int titles,
    boolean quotesEverything,
    boolean isPadded) {
  /// In the order that settles a tie: the comma is the likeliest to be part of a value.
  private static final String DELIMITERS = "\t;|,";

  private static final int ROWS_SEEN = 200;
  private static final int MOST_COLUMNS = 10_000;
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  @FunctionalInterface
  interface Text {
    Reader open() throws IOException;
  }

  private record Row(long line, List<String> fields, boolean startsQuoted) {
    boolean hasOnlyFirstCell() {
      return fields.stream().skip(1).allMatch(String::isBlank);
    }
  }

  private record Attempt(char delimiter, List<Row> rows, Optional<Refusal> failure) {
    /// The commonest number of fields, among the rows that split at all.
    int width() {
      return rows.stream()
          .map(row -> row.fields.size())
          .filter(size -> size > 1)
          .max(Comparator.comparingLong(this::rowsOfWidth))
          .orElse(1);
    }

    long agreement() {
      return width() == 1 ? 0 : rowsOfWidth(width());
    }

    long rowsOfWidth(int width) {
      return rows.stream().filter(row -> row.fields.size() == width).count();
    }
  }

  static Layout of(Text text, Reading reading) throws IOException {
    List<Attempt> attempts = new ArrayList<>();
    for (char delimiter :
        reading.delimiter().map(String::valueOf).orElse(DELIMITERS).toCharArray()) {
      attempts.add(attempt(text, delimiter, reading.headerLine().orElse(0L)));
    }
    // One column is read as CSV, so that a stray comma is refused.
    Attempt best =
        attempts.stream()
            .filter(
                attempt ->
                    attempt.agreement() > 0 && attempt.agreement() >= attempt.rowsOfWidth(1) / 2)
            .max(Comparator.comparingLong(Attempt::agreement))
            .orElse(attempts.getLast());
    if (best.rows.isEmpty()) {
      throw best.failure.orElseGet(
          () ->
              Refusal.of(INVALID_ARGUMENT, "The file has no header and no rows.")
                  .next("Check that it is the right file."));
    }
    int titles = reading.headerLine().isPresent() ? 0 : titles(best);
    Row header = best.rows.get(titles);
    if (header.fields.size() > MOST_COLUMNS) {
      throw Refusal.of(TOO_LARGE, "Line %d has more than %d columns.", header.line, MOST_COLUMNS)
          .next("Check the --delimiter.");
    }
    if (reading.headerLine().isEmpty()) {
      requireNames(header);
    } else if (reading.headerLine().get() == 0) {
      return new Layout(
          best.delimiter, 0, Collections.nCopies(header.fields.size(), ""), 0, false, false);
    }
    boolean isPadded =
        header.fields.size() > 1
            && header.fields.stream().skip(1).allMatch(name -> name.startsWith(" "));
    return new Layout(
        best.delimiter, header.line, header.fields, titles, header.startsQuoted, isPadded);
  }

  private static Attempt attempt(Text text, char delimiter, long fromLine) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (Splitter splitter = new Splitter(text.open(), delimiter)) {
      while (rows.size() < ROWS_SEEN && splitter.next()) {
        if (splitter.line() >= fromLine && !splitter.fields().stream().allMatch(String::isBlank)) {
          rows.add(new Row(splitter.line(), List.copyOf(splitter.fields()), splitter.wasQuoted(0)));
        }
      }
    } catch (Refusal refusal) {
      return new Attempt(delimiter, rows, Optional.of(refusal));
    }
    return new Attempt(delimiter, rows, Optional.empty());
  }

  /// A title fills only its first cell, or is narrower than the table and set off by an empty line.
  private static int titles(Attempt attempt) {
    int width = attempt.width();
    if (attempt.agreement() == 0 || attempt.agreement() < attempt.rowsOfWidth(1) / 2) {
      return 0;
    }
    int titles = 0;
    for (int index = 0; index + 1 < attempt.rows.size(); index++) {
      Row row = attempt.rows.get(index);
      boolean isSetOff = attempt.rows.get(index + 1).line > row.line + 1;
      if (row.hasOnlyFirstCell() ? titles == index : row.fields.size() < width && isSetOff) {
        titles = index + 1;
      } else if (row.fields.size() >= width) {
        break;
      }
    }
    return titles;
  }

  /// Taking a row of data for the header would lose it. Years head the columns of many tables.
  private static void requireNames(Row header) {
    for (int index = 0; index < header.fields.size(); index++) {
      String name = header.fields.get(index).strip();
      if (name.indexOf('\0') >= 0) {
        throw Refusal.of(INVALID_ARGUMENT, "Line %d holds NUL characters.", header.line)
            .next("If the file is text, name its encoding, such as --encoding utf-16le.");
      }
      if (ColumnSurvey.isData(name) && !(index > 0 && YEAR.matcher(name).matches())) {
        throw Refusal.of(
                INVALID_ARGUMENT,
                "Line %d should name the columns, but '%s' looks like data.",
                header.line,
                name)
            .next(
                "Give --header-line %d if it is the header, another line if that is, or 0 if there"
                    + " is none.",
                header.line);
      }
    }
  }
}
