package dev.weir.lakehouse.load;

import dev.weir.tool.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/// One pass over the rows of a table whose values come as text.
interface Records extends Closeable {
  @FunctionalInterface
  interface Opener {
    Records open(Progress progress) throws IOException;

    /// Known after a whole pass.
    default Optional<PlainCsv> plain() {
      return Optional.empty();
    }
  }

  /// Moves to the next row, if there is one.
  boolean next() throws IOException;

  /// As far as they are known: JSON or a sheet may bring another with any row.
  List<String> names();

  @Nullable Cell cell(int column);

  /// Where the row starts, from 1.
  long line();

  /// The same for the start of a sentence.
  default String place() {
    return "Line " + line();
  }

  /// A database's own type for the column, which its values need not be surveyed for.
  default Optional<Type> declaredType(int column) {
    return Optional.empty();
  }

  /// Whether the file is of a kind that is written where the comma is the decimal mark.
  default boolean suggestsDecimalComma() {
    return false;
  }

  default List<String> notes() {
    return List.of();
  }

  /// Like [#next], but ends a load that has been cancelled.
  default boolean advance() throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return next();
  }
}
