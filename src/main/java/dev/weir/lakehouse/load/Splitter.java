package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;

import dev.weir.lakehouse.load.Cell.Syntax;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;

/// Splits delimited text into rows of fields, by RFC 4180 with any delimiter and any line ending. A
/// quote that is not at the start of its field is an ordinary character.
///
/// A row's cells point into one buffer. A row that runs past the buffer's end is split again from
/// its start, once more text has been read.
final class Splitter implements Lines {
  private static final int LONGEST_ROW = 16 << 20;

  /// Above the width of a sheet, whose export may end each row in empty fields.
  private static final int MOST_FIELDS = 20_000;

  private static final int CUT_OFF = -1;

  private final Reader text;
  private final char delimiter;

  /// A line feed follows the text, so that a search needs no other check for the end.
  private char[] buffer = new char[1 << 16];

  private Cell[] cells = {};
  private int size;
  private int position;
  private int limit;
  private boolean isAtEnd;
  private long nextLine = 1;
  private long line;
  private int breaksInQuotes;
  private boolean isRegular = true;
  private boolean endsInLineFeeds;
  private boolean endsInPairs;

  Splitter(Reader text, char delimiter) {
    this.text = text;
    this.delimiter = delimiter;
  }

  @Override
  public boolean next() throws IOException {
    if (line == 0) {
      fill();
      position = buffer[0] == '\uFEFF' ? 1 : 0;
    }
    line = nextLine;
    while (position < limit || !isAtEnd) {
      int after = split();
      if (after != CUT_OFF) {
        noteEnding(after);
        position = after;
        nextLine += 1 + breaksInQuotes;
        return true;
      }
      fill();
    }
    return false;
  }

  private void noteEnding(int after) {
    boolean isPair = after - position > 1 && buffer[after - 2] == '\r';
    endsInPairs |= isPair;
    endsInLineFeeds |= !isPair && buffer[after - 1] == '\n';
    isRegular &=
        breaksInQuotes == 0 && buffer[after - 1] != '\r' && after - position < PlainCsv.LONGEST_ROW;
  }

  @Override
  public boolean isRegular() {
    return isRegular && !(endsInPairs && endsInLineFeeds);
  }

  /// Returns where the next row starts.
  private int split() {
    char[] chars = buffer;
    char between = delimiter;
    size = 0;
    breaksInQuotes = 0;
    for (int start = position; ; ) {
      Cell cell = nextCell();
      int end = start;
      while (chars[end] == ' ' && between != ' ') {
        end++;
      }
      if (chars[end] == '"') {
        end = quoted(start, end + 1, cell);
      } else {
        end = endOfField(end);
        cell.set(chars, start, end, Syntax.UNTYPED);
      }
      if (end == CUT_OFF || (end >= limit - 1 && !isAtEnd)) {
        return CUT_OFF;
      }
      if (chars[end] != between) {
        return Math.min(limit, chars[end] == '\r' && chars[end + 1] == '\n' ? end + 2 : end + 1);
      }
      start = end + 1;
    }
  }

  private int endOfField(int from) {
    char[] chars = buffer;
    char between = delimiter;
    for (int end = from; ; end++) {
      char character = chars[end];
      if (character == between || (character <= '\r' && (character == '\n' || character == '\r'))) {
        return end;
      }
    }
  }

  /// Returns where the field ends.
  private int quoted(int start, int inside, Cell cell) {
    char[] chars = buffer;
    boolean hasQuotes = false;
    int close = inside;
    for (; chars[close] != '"' || chars[close + 1] == '"'; close++) {
      char character = chars[close];
      if (character > '"') {
        continue;
      }
      if (close == limit) {
        if (isAtEnd) {
          throw badQuote("that is never closed");
        }
        return CUT_OFF;
      }
      if (character == '"') {
        hasQuotes = true;
        close++;
      } else if (character == '\n' || (character == '\r' && chars[close + 1] != '\n')) {
        breaksInQuotes++;
      }
    }
    int end = endOfField(close + 1);
    isRegular &= inside == start + 1 && end == close + 1;
    if (end > close + 1 && !new String(chars, close + 1, end - close - 1).isBlank()) {
      // Tab-separated files are often written with no quoting, so that a quote is plain text.
      if (delimiter != '\t' || endOfField(inside) < close) {
        throw badQuote("with more text after its closing quote");
      }
      cell.set(chars, start, end, Syntax.UNTYPED);
    } else if (hasQuotes) {
      cell.set(new String(chars, inside, close - inside).replace("\"\"", "\""), Syntax.QUOTED);
    } else {
      cell.set(chars, inside, close, Syntax.QUOTED);
    }
    return end;
  }

  private Cell nextCell() {
    if (size == cells.length) {
      if (size >= MOST_FIELDS) {
        throw Refusal.of(TOO_LARGE, "Line %d has more than %,d fields.", line, MOST_FIELDS)
            .next("Check the --delimiter.");
      }
      cells = Arrays.copyOf(cells, Math.min(MOST_FIELDS, 2 * size + 8));
      for (int index = size; index < cells.length; index++) {
        cells[index] = new Cell();
      }
    }
    return cells[size++];
  }

  private void fill() throws IOException {
    int kept = limit - position;
    // The largest buffer is full: its last two places are never counted on.
    if (kept >= LONGEST_ROW - 2) {
      throw Refusal.of(TOO_LARGE, "The row on line %d is longer than 16 million characters.", line)
          .next("Look there for a quote that is never closed.");
    }
    char[] next =
        kept > buffer.length / 2 && buffer.length < LONGEST_ROW
            ? new char[2 * buffer.length]
            : buffer;
    System.arraycopy(buffer, position, next, 0, kept);
    buffer = next;
    position = 0;
    limit = kept;
    // A decoder needs room for both halves of a surrogate pair.
    while (!isAtEnd && limit < buffer.length - 2) {
      int count = text.read(buffer, limit, buffer.length - 1 - limit);
      isAtEnd = count < 0;
      limit += Math.max(0, count);
    }
    buffer[limit] = '\n';
  }

  private Refusal badQuote(String problem) {
    return Refusal.of(INVALID_ARGUMENT, "Line %d has a quoted field %s.", line, problem)
        .next("Write a quote inside quotes twice (\"\"), or name the right --delimiter.");
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Cell cell(int column) {
    return cells[column];
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
