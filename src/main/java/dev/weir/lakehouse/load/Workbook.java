package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;
import static java.util.stream.Collectors.joining;

import dev.weir.tool.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/// An `.xlsx` file. Its sheets are streamed; only the strings that they share are kept in memory.
final class Workbook implements Closeable {
  private final WorkbookParts parts;
  private final ReadableWorkbook book;

  private Workbook(WorkbookParts parts, ReadableWorkbook book) {
    this.parts = parts;
    this.book = book;
  }

  static Workbook open(Path file) throws IOException {
    WorkbookParts parts = WorkbookParts.open(file);
    try {
      return new Workbook(
          parts, new ReadableWorkbook(file.toFile(), new ReadingOptions(parts.hasStyles(), false)));
    } catch (IOException | RuntimeException _) {
      parts.close();
      throw WorkbookParts.unreadable();
    }
  }

  List<String> sheets() {
    return book.getSheets().map(Sheet::getName).toList();
  }

  /// Why a sheet is not loaded unless it is asked for.
  Optional<String> reasonToSkip(String name) throws IOException {
    Sheet sheet = sheet(name);
    if (sheet.getVisibility() != SheetVisibility.VISIBLE) {
      return Optional.of("hidden");
    }
    parts.checkSheet(sheet.getId());
    try (SheetLines lines = new SheetLines(sheet, book.isDate1904(), List.of(), Optional.empty())) {
      while (lines.next()) {
        if (!lines.isBlankFrom(0)) {
          return Optional.empty();
        }
      }
    }
    return Optional.of("empty");
  }

  /// Without a name, of the only sheet that has data.
  Lines.Opener lines(Optional<String> name, Reading reading) throws IOException {
    Sheet sheet = sheet(name.isPresent() ? name.get() : onlySheet());
    parts.checkSheet(sheet.getId());
    WorkbookParts.Outline outline = parts.outline(sheet.getId());
    return progress ->
        new SheetLines(sheet, book.isDate1904(), outline.merges(), reading.mergedNumbers())
            .reporting(line -> progress.report((double) line / Math.max(1, outline.rows())));
  }

  private String onlySheet() throws IOException {
    List<String> filled = new ArrayList<>();
    for (String name : sheets()) {
      if (reasonToSkip(name).isEmpty()) {
        filled.add(name);
      }
    }
    if (filled.size() != 1) {
      throw Refusal.of(INVALID_ARGUMENT, "The workbook has %d sheets of data.", filled.size())
          .next("Name one with --sheet: %s.", listed());
    }
    return filled.getFirst();
  }

  /// Excel does not tell sheets apart by letter case.
  private Sheet sheet(String name) {
    return book.getSheets()
        .filter(sheet -> sheet.getName().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.of(NOT_FOUND, "The workbook has no sheet '%s'.", name)
                    .next("It has %s.", listed()));
  }

  private String listed() {
    return sheets().stream().map(name -> "'" + name + "'").collect(joining(", "));
  }

  @Override
  public void close() throws IOException {
    try (parts) {
      book.close();
    }
  }
}
