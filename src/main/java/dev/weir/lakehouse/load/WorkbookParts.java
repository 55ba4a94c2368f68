package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteStreams;
import dev.weir.tool.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/// The zip file of a workbook, for what the reading library leaves out: limits on unpacking, merged
/// cells, and formulas that were never calculated.
final class WorkbookParts implements Closeable {
  /// A full sheet of 100 columns is about 4 GB.
  private static final long MOST_SHEET_BYTES = 8L << 30;

  /// Shared strings are held in memory.
  private static final long MOST_OTHER_BYTES = 512L << 20;

  /// Sheets pack about tenfold, and a part that does far better is made to exhaust its reader.
  private static final int MOST_RATIO = 200;

  private static final long SMALL_BYTES = 16L << 20;
  private static final int MOST_MERGES = 2_000_000;

  /// A sheet ends at column XFD. The reader makes room for all the cells before the one named.
  private static final int MOST_COLUMN_LETTERS = 3;

  private static final CharMatcher LETTER = CharMatcher.anyOf("$0123456789").negate().precomputed();

  /// @param merges those that span rows, by their first row
  record Outline(long rows, List<CellRangeAddress> merges) {}

  @FunctionalInterface
  private interface ElementReader {
    void read(XMLStreamReader element) throws XMLStreamException;
  }

  private final ZipFile zip;
  private final Map<String, ZipArchiveEntry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, ZipArchiveEntry> sheets = new HashMap<>();
  private Optional<ZipArchiveEntry> strings = Optional.empty();
  private boolean hasStyles;
  private boolean asksToCalculate;

  private WorkbookParts(ZipFile zip) {
    this.zip = zip;
  }

  static WorkbookParts open(Path file) throws IOException {
    WorkbookParts parts;
    try {
      parts = new WorkbookParts(ZipFile.builder().setPath(file).get());
    } catch (FileSystemException e) {
      throw e;
    } catch (IOException _) {
      throw unreadable();
    }
    try {
      parts.index();
      return parts;
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  static Refusal unreadable() {
    return Refusal.of(
            INVALID_ARGUMENT,
            "The file is not an Excel workbook, or is damaged, protected by a password or in the"
                + " Strict format.")
        .next("Open it, and save it as a plain Excel Workbook (.xlsx).");
  }

  private void index() {
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      if (entries.put("/" + entry.getName(), entry) != null) {
        throw unreadable();
      }
    }
    for (Map.Entry<String, ZipArchiveEntry> links : entries.entrySet()) {
      Matcher name =
          Pattern.compile("(?i)(.*/)_rels/(workbook\\d*\\.xml)\\.rels").matcher(links.getKey());
      if (name.matches()) {
        check(links.getValue(), MOST_OTHER_BYTES);
        read(links.getValue(), element -> link(name.group(1), element));
        ZipArchiveEntry workbook = entry(name.group(1) + name.group(2));
        check(workbook, MOST_OTHER_BYTES);
        read(workbook, element -> asksToCalculate |= isTrue(element, "fullCalcOnLoad"));
      }
    }
    Set<ZipArchiveEntry> checkedLater = Set.copyOf(sheets.values());
    entries.values().stream()
        .filter(entry -> !checkedLater.contains(entry))
        .forEach(entry -> check(entry, MOST_OTHER_BYTES));
  }

  private void link(String folder, XMLStreamReader element) {
    String type = attribute(element, "Type");
    String target = attribute(element, "Target");
    hasStyles |= type.endsWith("/styles");
    String name = target.startsWith("/") ? target : folder + target;
    if (type.endsWith("sheet")) {
      sheets.put(attribute(element, "Id"), entry(name));
    } else if (type.endsWith("/sharedStrings")) {
      strings = Optional.ofNullable(entries.get(name));
    }
  }

  private ZipArchiveEntry entry(String name) {
    return Optional.ofNullable(entries.get(name)).orElseThrow(WorkbookParts::unreadable);
  }

  private ZipArchiveEntry sheet(@Nullable String id) {
    return Optional.ofNullable(sheets.get(id)).orElseThrow(WorkbookParts::unreadable);
  }

  boolean hasStyles() {
    return hasStyles;
  }

  void checkSheet(@Nullable String id) {
    check(sheet(id), MOST_SHEET_BYTES);
  }

  /// Unpacks the part once, as the size that it declares may be false, and no reader checks its
  /// CRC.
  private void check(ZipArchiveEntry entry, long most) {
    long size = entry.getSize();
    if (size > most || (size > SMALL_BYTES && size / MOST_RATIO > entry.getCompressedSize())) {
      throw Refusal.of(
              TOO_LARGE,
              "A part of the workbook unpacks from %,d bytes to %,d, which is more than Weir"
                  + " reads.",
              entry.getCompressedSize(),
              size)
          .next("Save the sheet as CSV.");
    }
    try (CheckedInputStream content =
        new CheckedInputStream(
            ByteStreams.limit(zip.getInputStream(entry), size + 1), new CRC32())) {
      if (ByteStreams.exhaust(content) != size
          || content.getChecksum().getValue() != entry.getCrc()) {
        throw unreadable();
      }
    } catch (IOException _) {
      throw unreadable();
    }
  }

  /// Refuses a sheet whose formulas have no results, or whose texts are missing. Both would be read
  /// as empty cells.
  Outline outline(@Nullable String id) {
    Outliner outliner = new Outliner();
    read(sheet(id), outliner);
    outliner.endCell();
    long[] shared = {0};
    strings.ifPresent(
        part -> read(part, element -> shared[0] += element.getLocalName().equals("si") ? 1 : 0));
    if (outliner.lastString >= shared[0]) {
      throw unreadable();
    }
    if (asksToCalculate && outliner.firstFormula != null && !outliner.hasResults) {
      throw uncalculated(outliner.firstFormula);
    }
    outliner.merges.sort(Comparator.comparingInt(CellRangeAddress::getFirstRow));
    return new Outline(outliner.rows, outliner.merges);
  }

  private static Refusal uncalculated(String cell) {
    return Refusal.of(INVALID_ARGUMENT, "The formula in cell %s has never been calculated.", cell)
        .next("Open the workbook in a spreadsheet program and save it, which stores the results.");
  }

  /// Programs that write formulas store no result, or 0 and a request to calculate on opening.
  private static final class Outliner implements ElementReader {
    final List<CellRangeAddress> merges = new ArrayList<>();
    long rows;
    @Nullable String firstFormula;
    boolean hasResults;
    long lastString = -1;
    private String cell = "";
    private String type = "";
    private boolean awaitsResult;

    @Override
    public void read(XMLStreamReader element) throws XMLStreamException {
      switch (element.getLocalName()) {
        case "row" -> rows++;
        case "c" -> {
          endCell();
          cell = attribute(element, "r");
          if (LETTER.countIn(cell) > MOST_COLUMN_LETTERS) {
            throw unreadable();
          }
          type = attribute(element, "t");
          if (type.equals("d")) {
            throw Refusal.of(
                    INVALID_ARGUMENT,
                    "Cell %s stores its date as ISO text, which Weir does not read.",
                    cell)
                .next("Open the workbook, and save it as a plain Excel Workbook (.xlsx).");
          }
        }
        // Rules of validation and formatting have formulas too, in a namespace of their own.
        case "f" -> {
          if (!String.valueOf(element.getNamespaceURI()).contains("microsoft.com")) {
            awaitsResult = true;
            firstFormula = firstFormula == null ? cell : firstFormula;
          }
        }
        case "v" -> {
          String value = element.getElementText();
          if (type.equals("s") && !value.isEmpty()) {
            lastString = Math.max(lastString, Long.parseLong(value));
          }
          hasResults |= awaitsResult && !value.equals("0");
          awaitsResult &= value.isEmpty() && !type.equals("str");
        }
        case "is" -> awaitsResult = false;
        case "mergeCell" -> merge(attribute(element, "ref"));
        default -> {}
      }
    }

    void endCell() {
      if (awaitsResult) {
        throw uncalculated(cell);
      }
    }

    private void merge(String reference) {
      CellRangeAddress range = CellRangeAddress.valueOf(reference);
      if (range.getLastRow() > range.getFirstRow()) {
        merges.add(range);
      }
      if (merges.size() > MOST_MERGES) {
        throw Refusal.of(TOO_LARGE, "The sheet has over %,d merged cells.", MOST_MERGES);
      }
    }
  }

  private void read(ZipArchiveEntry entry, ElementReader reader) {
    XMLInputFactory factory = XMLInputFactory.newFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try (InputStream content = zip.getInputStream(entry)) {
      XMLStreamReader xml = factory.createXMLStreamReader(content);
      while (xml.hasNext()) {
        if (xml.next() == XMLStreamReader.START_ELEMENT) {
          reader.read(xml);
        }
      }
    } catch (IOException | XMLStreamException | IllegalArgumentException _) {
      throw unreadable();
    }
  }

  private static String attribute(XMLStreamReader element, String name) {
    return Objects.requireNonNullElse(element.getAttributeValue(null, name), "");
  }

  private static boolean isTrue(XMLStreamReader element, String name) {
    return Set.of("1", "true").contains(attribute(element, name));
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
