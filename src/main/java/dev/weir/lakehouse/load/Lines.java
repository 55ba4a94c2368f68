package dev.weir.lakehouse.load;

import dev.weir.tool.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/// One pass over the rows of a delimited file or a sheet, titles and empty rows included.
interface Lines extends Closeable {
  @FunctionalInterface
  interface Opener {
    Lines open(Progress progress) throws IOException;
  }

  /// Moves to the next row, if there is one.
  boolean next() throws IOException;

  int size();

  Cell cell(int column);

  /// Where the row starts, from 1.
  long line();

  /// Whether the rows so far are as a [PlainCsv] needs them.
  default boolean isRegular() {
    return false;
  }

  default List<String> notes() {
    return List.of();
  }

  default List<String> texts() {
    return IntStream.range(0, size()).mapToObj(column -> cell(column).text()).toList();
  }

  default boolean isBlankFrom(int start) {
    for (int column = start; column < size(); column++) {
      if (!cell(column).isBlank()) {
        return false;
      }
    }
    return true;
  }
}
