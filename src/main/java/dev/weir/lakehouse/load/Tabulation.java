package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.lakehouse.load.Cell.Syntax;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The table in a delimited file or a sheet, without title lines, empty rows and skipped totals.
/// The first whole pass also judges whether each row is what it was taken for.
final class Tabulation implements Records.Opener {
  private final Lines.Opener opener;
  private final Layout layout;
  private final Reading reading;
  private Set<Long> skipped = Set.of();
  private boolean isJudged;

  /// The file, if its name, size and encoding allow it to be a [PlainCsv].
  private Optional<InputBytes> file = Optional.empty();

  private Optional<PlainCsv> plain = Optional.empty();

  private Tabulation(Lines.Opener opener, Layout layout, Reading reading) {
    this.opener = opener;
    this.layout = layout;
    this.reading = reading;
  }

  static Tabulation ofText(InputBytes bytes, Reading reading) throws IOException {
    // A decoder of its own throws on bytes that are not text, where the default replaces them.
    Function<Character, Lines.Opener> splitting =
        delimiter ->
            progress ->
                new Splitter(
                    new InputStreamReader(bytes.open(progress), reading.encoding().newDecoder()),
                    delimiter);
    Layout layout = Layout.ofText(splitting, reading);
    char delimiter = layout.delimiter().orElseThrow();
    Tabulation table = of(splitting.apply(delimiter), layout, reading);
    if (!bytes.isGzipped()
        && reading.encoding().equals(UTF_8)
        && Layout.DELIMITERS.indexOf(delimiter) >= 0
        && Files.size(bytes.file()) <= PlainCsv.MOST_BYTES) {
      table.file = Optional.of(bytes);
    }
    return table;
  }

  static Tabulation ofSheet(Lines.Opener sheet, Reading reading) throws IOException {
    return of(sheet, Layout.ofSheet(sheet, reading), reading);
  }

  private static Tabulation of(Lines.Opener opener, Layout layout, Reading reading)
      throws IOException {
    Tabulation table = new Tabulation(opener, layout, reading);
    if (reading.totals().equals(Optional.of(Reading.TotalRows.SKIP))) {
      table.skipped = table.findTotals().linesWithFootnotes();
    }
    return table;
  }

  private Totals findTotals() throws IOException {
    Totals totals = new Totals(layout.suggestsDecimalComma());
    try (Pass pass = new Pass(Progress.IGNORED)) {
      while (pass.nextFilled()) {
        totals.see(pass.lines);
      }
    }
    return totals;
  }

  @Override
  public Records open(Progress progress) throws IOException {
    return new Pass(progress);
  }

  @Override
  public Optional<PlainCsv> plain() {
    return plain;
  }

  private final class Pass implements Records {
    private final Lines lines;
    private final List<String> names = new ArrayList<>(layout.names());
    private final long lastLine = reading.lastLine().orElse(Long.MAX_VALUE);
    private final @Nullable Doubts doubts = isJudged ? null : new Doubts(layout, reading);
    private final List<String> notes = new ArrayList<>();
    private long emptyRows;
    private long fullRows;

    Pass(Progress progress) throws IOException {
      lines = opener.open(progress);
    }

    @Override
    public boolean next() throws IOException {
      while (nextFilled()) {
        if (skipped.isEmpty() || !skipped.contains(line())) {
          fitWidth();
          fullRows += lines.size() == names.size() ? 1 : 0;
          if (doubts != null) {
            doubts.see(lines);
          }
          return true;
        }
      }
      if (doubts != null) {
        doubts.raise(notes::add);
        isJudged = true;
        plain =
            file.filter(_ -> isPlain())
                .map(
                    bytes ->
                        new PlainCsv(
                            bytes,
                            layout.delimiter().orElseThrow(),
                            names.size(),
                            fullRows,
                            layout.quotesEverything()));
      }
      return false;
    }

    /// At the end, `line()` is one past the last line, so this holds only if every other is a full
    /// row.
    private boolean isPlain() {
      return lines.isRegular()
          && layout.headerLine() == 1
          && reading.lastLine().isEmpty()
          && !layout.isPadded()
          && names.size() > 1
          && fullRows > 0
          && line() == fullRows + 2;
    }

    boolean nextFilled() throws IOException {
      while (lines.next() && line() <= lastLine) {
        if (line() <= layout.headerLine()) {
          continue;
        }
        if (!lines.isBlankFrom(0)
            || (names.size() == 1 && lines.size() > 0 && lines.cell(0).syntax() == Syntax.QUOTED)) {
          return true;
        }
        emptyRows++;
      }
      return false;
    }

    /// A sheet's cells cannot slip into another column, so its rows may have any length.
    private void fitWidth() {
      if (layout.delimiter().isEmpty()) {
        while (names.size() < lines.size()) {
          names.add("");
        }
      } else if (lines.size() < names.size() || !lines.isBlankFrom(names.size())) {
        throw Refusal.of(
                INVALID_ARGUMENT,
                "Line %d has %d fields, and the header has %d. It starts with '%s'.",
                line(),
                lines.size(),
                names.size(),
                TextSource.excerpt(lines.cell(0).text()))
            .next(
                "Mend that line, or say how the file is laid out with --delimiter, --header-line or"
                    + " --last-line.");
      }
    }

    @Override
    public List<String> names() {
      return names;
    }

    @Override
    public @Nullable Cell cell(int column) {
      if (column >= lines.size()) {
        return null;
      }
      Cell cell = lines.cell(column);
      boolean isQuoted = cell.syntax() == Syntax.QUOTED;
      if (layout.isPadded() && !isQuoted) {
        cell.strip();
      }
      return cell.length() == 0 && (layout.quotesEverything() || !isQuoted) ? null : cell;
    }

    @Override
    public long line() {
      return lines.line();
    }

    @Override
    public boolean suggestsDecimalComma() {
      return layout.suggestsDecimalComma();
    }

    @Override
    public List<String> notes() {
      List<String> all = new ArrayList<>(lines.notes());
      if (layout.titles() > 0) {
        all.add(
            "Took line %d as the header, and what is above it as a title."
                .formatted(layout.headerLine()));
      }
      if (emptyRows > 0) {
        all.add("Empty rows skipped: %d.".formatted(emptyRows));
      }
      if (!skipped.isEmpty()) {
        all.add("Left out as totals: %s.".formatted(Totals.named(skipped)));
      }
      all.addAll(notes);
      return all;
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }
}
