package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;

import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// How a delimited file or a sheet is laid out, going by its first rows. A wrong guess cannot pass
/// unseen: every row is later held to the header's width, and to [Doubts].
///
/// @param delimiter empty for a sheet
/// @param headerLine 0 if there is no header
/// @param titles how many lines with text stand above the header
/// @param isSetOff an empty line stands between those and the header
/// @param quotesEverything so that `""` is a missing value, and not an empty text
/// @param isPadded a space follows each delimiter
record Layout(
    Optional<Character> delimiter,
    long headerLine,
    List<String> header,
    int titles,
    boolean isSetOff,
    boolean quotesEverything,
    boolean isPadded) {
  /// In the order that settles a tie: the comma is the likeliest to be part of a value.
  static final String DELIMITERS = "\t;|,";

  private static final int ROWS_SEEN = 200;
  private static final int MOST_COLUMNS = 10_000;
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  private record Row(long line, List<String> fields, boolean startsQuoted) {
    int size() {
      return fields.size();
    }

    IntStream filled() {
      return IntStream.range(0, size()).filter(column -> !fields.get(column).isBlank());
    }

    int start() {
      return filled().min().orElse(0);
    }

    int extent() {
      return filled().max().orElse(0) + 1;
    }
  }

  private record Attempt(Optional<Character> delimiter, List<Row> rows, Optional<Refusal> failure) {
    /// Among the rows that split at all. Of two that are as common, the larger.
    int commonest(ToIntFunction<Row> measure) {
      return commonest(measure, _ -> 1);
    }

    private int commonest(ToIntFunction<Row> measure, IntUnaryOperator weight) {
      Map<Integer, Integer> counts = new TreeMap<>(Comparator.reverseOrder());
      rows.stream()
          .mapToInt(measure)
          .filter(size -> size > 1)
          .forEach(size -> counts.merge(size, weight.applyAsInt(size), Integer::sum));
      return counts.keySet().stream().max(Comparator.comparing(counts::get)).orElse(1);
    }

    /// Among the rows that split at all, the one with the most cells: a bank's statement may have
    /// more lines of preamble than transactions.
    int prevailing(ToIntFunction<Row> measure) {
      return commonest(measure, size -> size);
    }

    long agreement() {
      int width = commonest(Row::size);
      return width == 1 ? 0 : rowsOfWidth(width);
    }

    long rowsOfWidth(int width) {
      return rows.stream().filter(row -> row.size() == width).count();
    }

    boolean hasColumns() {
      return agreement() > 0 && agreement() >= rowsOfWidth(1) / 2;
    }
  }

  static Layout ofText(Function<Character, Lines.Opener> splitting, Reading reading)
      throws IOException {
    List<Attempt> attempts = new ArrayList<>();
    for (char delimiter :
        reading.delimiter().map(String::valueOf).orElse(DELIMITERS).toCharArray()) {
      attempts.add(attempt(splitting.apply(delimiter), Optional.of(delimiter), reading));
    }
    // One column is read as CSV, so that a stray comma is refused.
    return of(
        attempts.stream()
            .filter(Attempt::hasColumns)
            .max(Comparator.comparingLong(Attempt::agreement))
            .orElse(attempts.getLast()),
        reading);
  }

  static Layout ofSheet(Lines.Opener sheet, Reading reading) throws IOException {
    return of(attempt(sheet, Optional.empty(), reading), reading);
  }

  /// The header as it is meant, without stray spaces, line breaks and loose accents.
  List<String> names() {
    Cell cell = new Cell();
    return header.stream()
        .map(
            name -> {
              cell.set(name.replaceAll("[\\h\\v]*\\v[\\h\\v]*|\u00A0", " "), Cell.Syntax.UNTYPED);
              cell.strip();
              cell.compose();
              return cell.text();
            })
        .toList();
  }

  boolean suggestsDecimalComma() {
    return delimiter.equals(Optional.of(';'));
  }

  private static Layout of(Attempt best, Reading reading) {
    if (best.rows.isEmpty()) {
      throw best.failure.orElseGet(
          () ->
              Refusal.of(INVALID_ARGUMENT, "The file has no header and no rows.")
                  .next("Check that it is the right file."));
    }
    int titles = reading.headerLine().isPresent() ? 0 : titles(best);
    Row header = best.rows.get(titles);
    if (header.size() > MOST_COLUMNS) {
      throw Refusal.of(TOO_LARGE, "Line %d has more than %d columns.", header.line, MOST_COLUMNS)
          .next("Check the --delimiter.");
    }
    if (reading.headerLine().isEmpty()) {
      requireNames(header);
    } else if (reading.headerLine().get() == 0) {
      return new Layout(
          best.delimiter, 0, Collections.nCopies(header.size(), ""), 0, false, false, false);
    }
    return new Layout(
        best.delimiter,
        header.line,
        header.fields,
        titles,
        titles > 0 && isSetOff(best.rows, titles - 1),
        header.startsQuoted,
        header.size() > 1 && header.fields.stream().skip(1).allMatch(name -> name.startsWith(" ")));
  }

  private static Attempt attempt(
      Lines.Opener opener, Optional<Character> delimiter, Reading reading) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (Lines lines = opener.open(Progress.IGNORED)) {
      while (rows.size() < ROWS_SEEN && lines.next()) {
        if (lines.line() >= reading.headerLine().orElse(0L)
            && !lines.isBlankFrom(0)
            && !isHintForExcel(lines)) {
          rows.add(
              new Row(lines.line(), lines.texts(), lines.cell(0).syntax() == Cell.Syntax.QUOTED));
        }
      }
    } catch (Refusal refusal) {
      return new Attempt(delimiter, rows, Optional.of(refusal));
    }
    return new Attempt(delimiter, rows, Optional.empty());
  }

  /// `sep=;`
  private static boolean isHintForExcel(Lines lines) {
    return lines.line() == 1 && lines.cell(0).text().matches("(?i)sep=.?") && lines.isBlankFrom(1);
  }

  /// A title fills one cell, or is narrower than the table and set off by an empty line. Only in a
  /// table of two columns is a lone second cell a header, as pandas writes above its index.
  private static int titles(Attempt attempt) {
    if (!attempt.hasColumns()) {
      return 0;
    }
    int width = attempt.prevailing(Row::size);
    int extent = attempt.prevailing(Row::extent);
    int start = attempt.rows.stream().mapToInt(Row::start).min().orElseThrow();
    int titles = 0;
    for (int index = 0; index + 1 < attempt.rows.size(); index++) {
      Row row = attempt.rows.get(index);
      boolean isLone = row.filled().count() == 1 && (row.start() == start || width - start > 2);
      boolean isNarrow = row.size() < width || row.extent() < extent;
      if ((isLone && titles == index) || (isNarrow && isSetOff(attempt.rows, index))) {
        titles = index + 1;
      } else if (!isNarrow || (row.size() >= width && row.filled().count() > 2)) {
        break;
      }
    }
    return titles;
  }

  private static boolean isSetOff(List<Row> rows, int index) {
    Row row = rows.get(index);
    long breaks = row.fields.stream().flatMapToInt(String::chars).filter(c -> c == '\n').count();
    return rows.get(index + 1).line > row.line + 1 + (row.startsQuoted ? breaks : 0);
  }

  /// Taking a row of data for the header would lose it. Years head the columns of many tables.
  private static void requireNames(Row header) {
    for (int index = 0; index < header.size(); index++) {
      String name = header.fields.get(index).strip();
      if (name.indexOf('\0') >= 0) {
        throw Refusal.of(INVALID_ARGUMENT, "Line %d holds NUL characters.", header.line)
            .next("If the file is text, name its encoding, such as --encoding utf-16le.");
      }
      if (ColumnSurvey.isData(name) && !(index > header.start() && YEAR.matcher(name).matches())) {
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
