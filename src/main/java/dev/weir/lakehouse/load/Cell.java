package dev.weir.lakehouse.load;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.text.Normalizer;

/// A view of one value in a reader's buffer. The next row overwrites it, so that a large file makes
/// no garbage.
final class Cell {
  /// What the file's own syntax says of a cell.
  enum Syntax {
    /// Nothing: a bare field of a CSV file, or text typed into a sheet.
    UNTYPED,
    /// A field in quotes, whose spaces are meant.
    QUOTED,
    /// A string of JSON or of a database, which can be a date but is never a number.
    STRING,
    /// A number or boolean that a program wrote, always with a decimal point.
    LITERAL
  }

  private final Shape shape = new Shape();
  private char[] chars = {};
  private int start;
  private int end;
  private Syntax syntax = Syntax.UNTYPED;
  private boolean isShaped;

  @CanIgnoreReturnValue
  Cell set(char[] buffer, int from, int to, Syntax kind) {
    chars = buffer;
    syntax = kind;
    start = from;
    end = to;
    isShaped = false;
    return this;
  }

  @CanIgnoreReturnValue
  Cell set(String text, Syntax kind) {
    return set(text.toCharArray(), 0, text.length(), kind);
  }

  char[] chars() {
    return chars;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  int length() {
    return end - start;
  }

  Syntax syntax() {
    return syntax;
  }

  boolean isBlank() {
    for (int index = start; index < end; index++) {
      if (!isSpace(chars[index])) {
        return false;
      }
    }
    return true;
  }

  /// Drops the spaces around the value, no-break ones too. Returns whether there were any.
  @CanIgnoreReturnValue
  boolean strip() {
    int before = length();
    while (start < end && isSpace(chars[start])) {
      start++;
    }
    while (start < end && isSpace(chars[end - 1])) {
      end--;
    }
    isShaped &= length() == before;
    return length() < before;
  }

  static boolean isSpace(char character) {
    return (character <= ' ' || character >= '\u00A0')
        && (Character.isWhitespace(character) || Character.isSpaceChar(character));
  }

  boolean is(String text) {
    if (text.length() != length()) {
      return false;
    }
    for (int index = start; index < end; index++) {
      if (chars[index] != text.charAt(index - start)) {
        return false;
      }
    }
    return true;
  }

  /// Joins accents to their letters, which macOS stores apart, so that equal words are equal text.
  ///
  /// Returns whether there were any.
  @CanIgnoreReturnValue
  boolean compose() {
    for (int index = start; index < end; index++) {
      char character = chars[index];
      if (character >= '\u0300'
          && (character <= '\u036F' || character == '\u3099' || character == '\u309A')) {
        set(Normalizer.normalize(text(), Normalizer.Form.NFC), syntax);
        return true;
      }
    }
    return false;
  }

  /// Gives a standard number a point for its decimal mark, and drops the marks between thousands.
  void respellNumber() {
    int point = end - shape().scale() - 1;
    int to = start;
    for (int from = start; from < end; from++) {
      if (from == point) {
        chars[to++] = '.';
      } else if (chars[from] != '.' && chars[from] != ',') {
        chars[to++] = chars[from];
      }
    }
    end = to;
    isShaped = false;
  }

  Shape shape() {
    if (!isShaped) {
      shape.read(chars, start, end);
      isShaped = true;
    }
    return shape;
  }

  String text() {
    return new String(chars, start, length());
  }
}
