package dev.weir.lakehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/// Writes a workbook's XML by hand, after ECMA-376.
public final class Xlsx {
  private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  private static final String LINK =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  private final Map<String, String> parts = new LinkedHashMap<>();
  private final List<String> formats = new ArrayList<>();
  private final List<String> strings = new ArrayList<>();
  private final StringBuilder sheets = new StringBuilder();
  private final StringBuilder links = new StringBuilder();
  private String settings = "";

  /// Elements of the workbook, such as `<workbookPr date1904='1'/>`.
  @CanIgnoreReturnValue
  public Xlsx with(String elements) {
    settings = elements;
    return this;
  }

  /// Rows are split by `~` and cells by `|`. A cell is a number, `NUMBER@FORMAT` with a format's
  /// code or `#ID`, `<` and then its XML from the attributes on, or else a shared string.
  @CanIgnoreReturnValue
  public Xlsx sheet(String name, String state, String rows, String... merges) {
    StringBuilder xml = new StringBuilder("<worksheet xmlns='" + MAIN + "'><sheetData>");
    int line = 0;
    for (String row : rows.split("~", -1)) {
      xml.append("<row r='").append(++line).append("'>");
      char column = 'A';
      for (String cell : row.split("\\|", -1)) {
        xml.append("<c r='")
            .append(column++)
            .append(line)
            .append("' ")
            .append(cell(cell))
            .append("</c>");
      }
      xml.append("</row>");
    }
    xml.append("</sheetData><mergeCells>");
    Stream.of(merges).forEach(range -> xml.append("<mergeCell ref='").append(range).append("'/>"));
    int id = parts.size() + 1;
    parts.put("xl/worksheets/s" + id + ".xml", xml + "</mergeCells></worksheet>");
    sheets.append(
        "<sheet name='%s' sheetId='%d' state='%s' r:id='r%2$d'/>".formatted(name, id, state));
    links.append(
        "<Relationship Id='r%d' Type='%s/worksheet' Target='worksheets/s%1$d.xml'/>"
            .formatted(id, LINK));
    return this;
  }

  private String cell(String text) {
    if (text.isEmpty() || text.startsWith("<")) {
      return text.isEmpty() ? ">" : text.substring(1);
    }
    if (!text.matches("-?[\\d.]+(E-?\\d+)?(@.*)?")) {
      strings.add("<si><t xml:space='preserve'>" + text + "</t></si>");
      return "t='s'><v>" + (strings.size() - 1) + "</v>";
    }
    String[] halves = text.split("@", 2);
    formats.add(halves.length > 1 ? halves[1] : "#0");
    return "s='" + (formats.size() - 1) + "'><v>" + halves[0] + "</v>";
  }

  public byte[] bytes() throws IOException {
    StringBuilder codes = new StringBuilder();
    StringBuilder styles = new StringBuilder();
    for (int index = 0; index < formats.size(); index++) {
      String format = formats.get(index);
      boolean isBuiltIn = format.matches("#\\d+");
      codes.append(
          isBuiltIn
              ? ""
              : "<numFmt numFmtId='%d' formatCode='%s'/>".formatted(164 + index, format));
      styles.append(
          "<xf numFmtId='%s'/>".formatted(isBuiltIn ? format.substring(1) : "" + (164 + index)));
    }
    String type = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
    Map<String, String> all = new LinkedHashMap<>(parts);
    all.put(
        "[Content_Types].xml",
        """
        <Types><Override PartName='/xl/workbook.xml' ContentType='%1$ssheet.main+xml'/>
        <Override PartName='/xl/styles.xml' ContentType='%1$sstyles+xml'/>
        <Override PartName='/xl/strings.xml' ContentType='%1$ssharedStrings+xml'/></Types>\
        """
            .formatted(type));
    all.put(
        "xl/workbook.xml",
        "<workbook xmlns='%s' xmlns:r='%s'>%s<sheets>%s</sheets></workbook>"
            .formatted(MAIN, LINK, settings, sheets));
    links.append(
        "<Relationship Id='t' Type='%s/sharedStrings' Target='strings.xml'/>".formatted(LINK));
    all.put(
        "xl/_rels/workbook.xml.rels",
        "<Relationships>%s<Relationship Id='s' Type='%s/styles' Target='styles.xml'/></Relationships>"
            .formatted(links, LINK));
    all.put(
        "xl/styles.xml",
        "<styleSheet><numFmts>%s</numFmts><cellXfs>%s</cellXfs></styleSheet>"
            .formatted(codes, styles));
    all.put("xl/strings.xml", "<sst>" + String.join("", strings) + "</sst>");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : all.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
