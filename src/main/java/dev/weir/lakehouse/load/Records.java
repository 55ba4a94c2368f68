package dev.weir.lakehouse.load;

import dev.weir.tool.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One pass over the rows of a text file.
interface Records extends Closeable {
  @FunctionalInterface
  interface Opener {
    Records open(Progress progress) throws IOException;
  }

  /// What the file's own syntax says of a cell.
  enum Syntax {
    /// Nothing: a cell of a CSV file.
    UNTYPED,
    /// A JSON string, which can be a date but is never a number.
    STRING,
    /// A JSON number or boolean.
    LITERAL
  }

  /// Moves to the next row, if there is one.
  boolean next() throws IOException;

  /// As far as they are known: a JSON file may bring another with any row.
  List<String> names();

  @Nullable String cell(int column);

  Syntax syntax(int column);

  /// Where the row starts, from 1.
  long line();

  /// Whether the file is of a kind that is written where the comma is the decimal mark.
  default boolean suggestsDecimalComma() {
    return false;
  }

  default List<String> notes() {
    return List.of();
  }
}
