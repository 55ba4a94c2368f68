package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.tool.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// Splits delimited text into rows of fields, by RFC 4180 with any delimiter and any line ending. A
/// quote that is not at the start of its field is an ordinary character.
final class Splitter implements Closeable {
  private static final int LONGEST_ROW = 16 << 20;
  private static final int END = -1;

  private final Reader text;
  private final char delimiter;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder field = new StringBuilder();
  private final List<String> fields = new ArrayList<>();
  private final BitSet quoted = new BitSet();
  private int position;
  private int limit;
  private long nextLine = 1;
  private long line;
  private int rowLength;

  Splitter(Reader text, char delimiter) throws IOException {
    this.text = text;
    this.delimiter = delimiter;
    if (peek() == '\uFEFF') {
      position++;
    }
  }

  boolean next() throws IOException {
    fields.clear();
    quoted.clear();
    rowLength = 0;
    line = nextLine;
    if (peek() == END) {
      return false;
    }
    int end;
    do {
      fields.add(nextField());
      end = take();
    } while (end == delimiter);
    if (end == '\r' && peek() == '\n') {
      take();
    }
    return true;
  }

  /// The next row overwrites them.
  List<String> fields() {
    return fields;
  }

  boolean wasQuoted(int column) {
    return quoted.get(column);
  }

  long line() {
    return line;
  }

  private String nextField() throws IOException {
    int end = position;
    while (end < limit && !endsField(buffer[end]) && buffer[end] != '"') {
      end++;
    }
    if (end < limit && buffer[end] != '"') {
      String plain = new String(buffer, position, end - position);
      rowLength += end - position;
      position = end;
      return plain;
    }
    field.setLength(0);
    boolean isBlank = true;
    while (!endsField(peek())) {
      int character = take();
      if (character == '"' && isBlank) {
        return quotedField(field.toString());
      }
      isBlank &= character == ' ';
      field.append((char) character);
    }
    return field.toString();
  }

  private String quotedField(String indent) throws IOException {
    quoted.set(fields.size());
    field.setLength(0);
    for (int character = take(); character != '"' || peek() == '"'; character = take()) {
      if (character == END) {
        throw badQuote("that is never closed");
      }
      field.append((char) (character == '"' ? take() : character));
    }
    String inside = field.toString();
    field.setLength(0);
    while (!endsField(peek())) {
      field.append((char) take());
    }
    if (field.chars().allMatch(character -> character == ' ')) {
      return inside;
    }
    // Tab-separated files are often written with no quoting, so that a quote is plain text.
    if (delimiter != '\t' || inside.chars().anyMatch(this::endsField)) {
      throw badQuote("with more text after its closing quote");
    }
    quoted.clear(fields.size());
    return indent + '"' + inside.replace("\"", "\"\"") + '"' + field;
  }

  private Refusal badQuote(String problem) {
    return Refusal.of(INVALID_ARGUMENT, "Line %d has a quoted field %s.", line, problem)
        .next("Write a quote inside quotes twice (\"\"), or name the right --delimiter.");
  }

  private boolean endsField(int character) {
    return character == delimiter || character == '\n' || character == '\r' || character == END;
  }

  @CanIgnoreReturnValue
  private int take() throws IOException {
    int character = peek();
    if (character == END) {
      return END;
    }
    position++;
    if (character == '\n' || (character == '\r' && peek() != '\n')) {
      nextLine++;
    }
    if (++rowLength > LONGEST_ROW) {
      throw Refusal.of(TOO_LARGE, "The row on line %d is longer than 16 million characters.", line)
          .next("Look there for a quote that is never closed.");
    }
    return character;
  }

  private int peek() throws IOException {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, text.read(buffer));
    }
    return position < limit ? buffer[position] : END;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
