package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.lakehouse.load.Cell.Syntax;
import dev.weir.lakehouse.load.Reading.MergedNumbers;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;

/// The rows of a sheet, each as far as its last value. A formula gives its stored result, and a
/// cell that is merged over several rows gives its value to each.
final class SheetLines implements Lines {
  /// How Excel writes the characters that XML has not.
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private record Merged(int column, long lastLine, String text, Syntax syntax) {}

  private final Stream<Row> stream;
  private final Iterator<Row> rows;
  private final boolean countsFrom1904;
  private final Optional<MergedNumbers> mergedNumbers;
  private final Deque<CellRangeAddress> mergesAhead;
  private final List<Merged> merged = new ArrayList<>();
  private final Map<Integer, CellFormat> formats = new HashMap<>();
  private final List<Cell> cells = new ArrayList<>();
  private LongConsumer watcher = _ -> {};
  private int size;
  private long line;
  private long hiddenRows;
  private long errors;
  private String firstError = "";
  private boolean hasRepeated;

  SheetLines(
      Sheet sheet,
      boolean countsFrom1904,
      List<CellRangeAddress> merges,
      Optional<MergedNumbers> mergedNumbers) {
    this.countsFrom1904 = countsFrom1904;
    this.mergedNumbers = mergedNumbers;
    mergesAhead = new ArrayDeque<>(merges);
    try {
      stream = sheet.openStream();
    } catch (IOException | RuntimeException _) {
      throw WorkbookParts.unreadable();
    }
    rows = stream.iterator();
  }

  /// `lines` is told each line's number.
  @CanIgnoreReturnValue
  SheetLines reporting(LongConsumer lines) {
    watcher = lines;
    return this;
  }

  @Override
  public boolean next() {
    Row row;
    try {
      if (!rows.hasNext()) {
        return false;
      }
      row = rows.next();
    } catch (RuntimeException _) {
      // The library reports a broken sheet with whatever exception it meets.
      throw WorkbookParts.unreadable();
    }
    // Rows that do not state their number are counted from 0.
    line = Math.max(line + 1, row.getRowNum());
    size = 0;
    for (org.dhatim.fastexcel.reader.Cell stored : row) {
      if (stored != null) {
        read(stored);
      }
    }
    hiddenRows += row.isHidden() && size > 0 ? 1 : 0;
    fillMerged();
    watcher.accept(line);
    return true;
  }

  private void read(org.dhatim.fastexcel.reader.Cell stored) {
    int column = stored.getColumnIndex();
    switch (stored.getValue()) {
      case null -> {}
      case BigDecimal number -> {
        CellFormat format =
            formats.computeIfAbsent(
                Objects.requireNonNullElse(stored.getDataFormatId(), 0),
                id ->
                    CellFormat.of(
                        id, Objects.requireNonNullElse(stored.getDataFormatString(), "")));
        format
            .spell(number, countsFrom1904)
            .ifPresentOrElse(text -> put(column, text, format.syntax()), () -> fail(stored));
      }
      case Boolean truth -> put(column, truth.toString(), Syntax.LITERAL);
      case String _ when stored.getType() == CellType.ERROR -> fail(stored);
      case String text
          when stored.getType() == CellType.FORMULA
              && (Cells.isError(text) || text.equals("#N/A")) ->
          fail(stored);
      case Object text -> put(column, unescaped(text.toString()), Syntax.UNTYPED);
    }
  }

  private void fail(org.dhatim.fastexcel.reader.Cell stored) {
    firstError = errors++ == 0 ? stored.getAddress().toString() : firstError;
  }

  private static String unescaped(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        String.valueOf((char) Integer.parseInt(found.group(1), 16))))
        : text;
  }

  private void put(int column, String text, Syntax syntax) {
    if (text.isEmpty()) {
      return;
    }
    for (; size <= column; size++) {
      if (size == cells.size()) {
        cells.add(new Cell());
      }
      cells.get(size).set("", Syntax.UNTYPED);
    }
    cells.get(column).set(text, syntax);
  }

  /// A row that is nothing but the lower part of merged cells stays empty.
  private void fillMerged() {
    merged.removeIf(each -> each.lastLine < line);
    if (size > 0) {
      merged.forEach(this::repeat);
    }
    while (!mergesAhead.isEmpty() && mergesAhead.getFirst().getFirstRow() < line) {
      CellRangeAddress range = mergesAhead.removeFirst();
      int column = range.getFirstColumn();
      if (range.getFirstRow() + 1 == line && column < size) {
        merged.add(
            new Merged(
                column, range.getLastRow() + 1L, cell(column).text(), cell(column).syntax()));
      }
    }
  }

  private void repeat(Merged above) {
    boolean isNumber = above.syntax == Syntax.LITERAL && !Character.isLetter(above.text.charAt(0));
    if (isNumber && mergedNumbers.isEmpty()) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "The number %s is merged over line %d and the line above it.",
              above.text,
              line)
          .next(
              "Give --merged-numbers repeat if it describes each row, as a year does, or"
                  + " --merged-numbers once if it is an amount.");
    }
    if (!isNumber || mergedNumbers.orElseThrow() == MergedNumbers.REPEAT) {
      put(above.column, above.text, above.syntax);
      hasRepeated = true;
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Cell cell(int column) {
    return cells.get(column);
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (errors > 0) {
      notes.add(
          "Cells with an error or an impossible date were read as no value: %d, the first in %s."
              .formatted(errors, firstError));
    }
    if (hasRepeated) {
      notes.add("A cell that is merged over several rows gave its value to each.");
    }
    if (hiddenRows > 0) {
      notes.add("Hidden rows were loaded too: %d.".formatted(hiddenRows));
    }
    return notes;
  }

  @Override
  public void close() {
    stream.close();
  }
}
