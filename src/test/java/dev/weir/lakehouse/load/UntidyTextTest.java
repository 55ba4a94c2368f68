package dev.weir.lakehouse.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weir.engine.Sql;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// From a file's text to the rows that DuckDB is handed.
class UntidyTextTest {
  @TempDir static Path folder;
  @AutoClose private static Workbench bench;

  private final List<String> notes = new ArrayList<>();

  @BeforeAll
  static void open() throws IOException {
    bench = new Workbench(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          $1.50 ~ -$2 ~ ($1,200) ~ 3       | decimal(18, 2) | 1.50 ~ -2.00 ~ -1200.00 ~ 3.00 | is in $
          $1,200 ~ $35                     | long           | 1200 ~ 35                      | is in $
          1.234,50 € ~ -1,5 €              | decimal(18, 2) | 1234.50 ~ -1.50                | is in €
          12% ~ 0 ~ -0.5 %                 | decimal(18, 3) | 0.120 ~ 0.000 ~ -0.005         | fractions
          $1 ~ €2                          | string         | $1 ~ €2                        | holds '€2'
          12% ~ 15                         | string         | 12% ~ 15                       | holds '15'
          12 kg ~ 3 kg                     | string         | 12 kg ~ 3 kg                   | carry 'kg'
          1 ~ #DIV/0! ~ 5                  | long           | 1 ~ null ~ 5                   | first on line 3
          1/2/24 ~ 13/2/24                 | string         | 1/2/24 ~ 13/2/24               | 'day=date'
          $1.50 ~ $- ~ $ -                 | decimal(18, 2) | 1.50 ~ 0.00 ~ 0.00             | is in $
          ₹1,23,456.50 ~ ₹12,345           | decimal(18, 2) | 123456.50 ~ 12345.00           | is in ₹
          ¥1,200 ~ ¥35                     | long           | 1200 ~ 35                      | is in ¥
          `Ann\u00A0~Le\u0301e ~Lée`       | string         | Ann ~ Lée ~ Lée                | spaces around
          """)
  void aColumnIsReadOrItsNoteSaysWhyNot(String cells, String type, String values, String note)
      throws Exception {
    String text = "k\tday~x\t" + cells.replace(" ~ ", "~").replace("~", "~x\t");

    assertThat(read(text, Reading.INFERRED))
        .containsExactlyElementsOf(
            Stream.concat(
                    Stream.of("k:string|day:" + type),
                    Stream.of(values.split(" ~ ")).map(value -> "x|" + value))
                .toList());
    assertThat(notes).anyMatch(each -> each.contains(note));
  }

  @Test
  void aTypeReadsUnitsAndSerialsAndKeepsSpaces() throws Exception {
    Reading typed =
        Reading.withTypes(Map.of("a", "int", "b", "date", "c", "timestamp", "d", "string"));

    assertThat(read("a,b,c,d~12 kg,45323,45323.25, x ", typed))
        .endsWith("12|2024-02-01|2024-02-01 06:00:00| x ");
    assertThatThrownBy(() -> read("a,b,c,d~12 kg,,,~5 g,,,", typed))
        .hasMessageContaining("Line 3, column 'a'");
    assertThatThrownBy(() -> read("a,b~x,€1.200", Reading.INFERRED))
        .hasMessageContaining("--decimal");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sep=;~name;city;land~Ann;Oslo;NO",
        "Customers~~name,city,land~Ann,Oslo,NO",
        "Account:;Giro~~From:;May~To:;June~~name;city;land;;~Ann;Oslo;NO;;",
        "Exported by,Bob,~Filter,none,~,,~name,city,land~Ann,Oslo,NO",
        "\"name\n\",city\u00A0,land~ Ann ,Oslo,NO"
      })
  void whatStandsAroundTheHeaderIsNoData(String text) throws Exception {
    assertThat(read(text, Reading.INFERRED))
        .containsExactly("name:string|city:string|land:string", "Ann|Oslo|NO");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          k,n~a,10~b,20~Summe,30                                                  | Line 4      | 2
          k,n~a,10.25~b,20.50~c,102.10~Company,132.85                             | Line 5      | 3
          r,k,n~N,a,120~N,b,35~N,,155~S,c,7~S,d,14~S,,21~,,176                    | Lines 4, 7, 8 | 4
          k,n~a,11~b,12~North,23~c,14~d,17~South,31~Both,54                       | Lines 4, 7, 8 | 4
          r,k,n~N,a,5~N Total,,5~S,b,2~S,c,7~S Total,,9~Grand Total,,14           | Lines 3, 6, 7 | 3
          k,n~World,1375~a,1000~b,300~c,75                                        | Line 2      | 3
          k;n~a;1.000,50 €~b;2,25 €~Zusammen;1.002,75 €~Quelle: wir;              | Line 4      | 2
          k,n~North,1550.5~a,1000.25~b,550.25~South,730~c,700~d,30~Grand Total,2280.5 | Lines 2, 5, 8 | 4
          k,n~North,1550~a,1025~b,525~East,12~e,12~South,731~c,700~d,31           | Lines 2, 5, 7 | 5
          k,n~North,30~a,10~b,20~South,5~c,5~Grand Total,35                       | Lines 2, 5, 7 | 3
          k,n~a,10.5~b,20.25~c,7~Total,37.75~Average,12.58~Count,3                | Line 5      | 3
          k;n~a;10,50~b;20,25~c;7,00~Gemiddelde;12,58                             | Line 5      | 3
          k;n~a;10,50~b;20,25~Gesamt:;99,00                                       | Line 4      | 2
          k,n,mean~a,100.4,1~b,200.4,3~All shops,300.9,2.1                        | Line 4      | 2
          """)
  void totalsAreRefusedWhateverTheyAreCalled(String text, String lines, int rows) throws Exception {
    assertThatThrownBy(() -> read(text, Reading.INFERRED))
        .hasMessageContainingAll(lines + " look", "--totals skip");
    assertThat(read(text, Reading.of(Map.of(), Map.of("totals", "SKIP")))).hasSize(1 + rows);
    assertThat(read(text, Reading.of(Map.of(), Map.of("totals", "KEEP"))))
        .hasSameSizeAs(text.split("~"));
  }

  @Test
  void nestedSubtotalsAboveTheirGroupsAreNeverLeftIn() {
    String pivot =
        "k,n~Europe,1550~North,1550~a,1025~b,525~Asia,731~South,731~c,700~d,31~Grand Total,2281";
    assertThatThrownBy(() -> read(pivot, Reading.of(Map.of(), Map.of("totals", "SKIP"))))
        .hasMessageContainingAll("3 times", "line 10", "pivot");
  }

  @Test
  void numbersInAColumnOfDatesNeedAType() throws Exception {
    assertThatThrownBy(() -> read("Order date,n~45323,1~45335,7", Reading.INFERRED))
        .hasMessageContainingAll("Line 2", "'Order date=date'", "'Order date=long'");
    assertThat(read("date~45323", Reading.withTypes(Map.of("date", "long")))).endsWith("45323");
    assertThat(read("date_key,sales_to_date,cost_per_day~45323,45323,45323", Reading.INFERRED))
        .hasSize(2);
  }

  @Test
  void aStatedTypeReadsShortDatesButNeverGuessesTheirOrder() throws Exception {
    Map<String, String> types = Map.of("d", "date");
    assertThat(read("d~01.02.24~31.12.99", Reading.of(types, Map.of("date-order", "DMY"))))
        .containsExactly("d:date", "2024-02-01", "1999-12-31");
    assertThat(notes).singleElement().asString().contains("1969 to 2068");
    assertThat(read("k,d~a,20240213~b,1-Feb-24", Reading.withTypes(types)))
        .endsWith("a|2024-02-13", "b|2024-02-01");
    for (String open :
        List.of("k,d~a,1/2/24", "k,d~a,45323~b,01/02/2024", "k,d~b,01/02/2024~a,45323")) {
      assertThatThrownBy(() -> read(open, Reading.withTypes(types)))
          .hasMessageContaining("--date-order");
    }
  }

  @Test
  void oneBareSumAmongTheFirstRowsOfALongFileIsChance() throws Exception {
    String start = "k,n~a,1201.25~b,310.50~c,44.17~d,1555.92";
    String rest = "~e,7.5~f,1.25".repeat(300);

    assertThat(read(start + rest, Reading.INFERRED)).hasSize(605);
    assertThatThrownBy(() -> read(start + "~e,7.5~f,1.25", Reading.INFERRED))
        .hasMessageContaining("Line 5 looks");
    assertThatThrownBy(() -> read(start.replace("~d", "~Total") + rest, Reading.INFERRED))
        .hasMessageContaining("Line 5 looks");
  }

  @Test
  void aSumThatMayBeChanceIsLoadedAndNamed() throws Exception {
    assertThat(read("k,n~a,10~b,20~c,30", Reading.INFERRED)).hasSize(4);
    assertThat(notes).singleElement().asString().contains("Line 4", "--totals skip");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,n~1,Total SA,5~2,All Saints,7~3,Sum Ltd,9",
        "k,n~a,100.25~b,-100.25~c,5512.17~d,5512.17~e,-11024.34",
        "k,qty,n~a,1,149.99~b,1,149.99~c,2,299.98~d,1,149.99",
        "day,n~13/01/2024,149.99~14/01/2024,299.98~15/01/2024,449.97~16/01/2024,5",
        "day,n~2024-01-01,449.97~2024-01-02,149.99~2024-01-03,99.99~2024-01-04,199.99",
        "k,n~a,149.99~b,149.99~c,12.25~d,12.25",
        "rating,n~Good,50~Poor,8~Average,21",
        "code,name~EU,Europe~Total,Everywhere",
        "k,n~Total revenue,5~Total revenue,5~Total revenue,8"
      })
  void rowsThatOnlyResembleTotalsAreData(String text) throws Exception {
    assertThat(read(text, Reading.INFERRED)).hasSameSizeAs(text.split("~"));
    assertThat(notes).isEmpty();
  }

  @Test
  void ordinaryTablesAreAlmostNeverTakenForTotals() throws IOException {
    Random random = new Random(3);
    int refused = 0;
    for (int table = 0; table < 2000; table++) {
      int most = List.of(5, 20, 100, 10_000).get(table % 4);
      String text =
          IntStream.rangeClosed(1, 30)
              .mapToObj(
                  id ->
                      "%d,%s,%d,%d\n"
                          .formatted(
                              id,
                              random.nextInt(5) == 0 ? "" : "x",
                              random.nextInt(most),
                              random.nextInt(most) - most / 2))
              .collect(joining());
      Totals totals = new Totals(false);
      try (Splitter rows = new Splitter(new StringReader(text), ',')) {
        while (rows.next()) {
          totals.see(rows);
        }
        totals.raise(_ -> {});
      } catch (Refusal _) {
        refused++;
      }
    }
    assertThat(refused).isLessThan(4);
  }

  /// DuckDB reads a regular file itself, and never a gzipped one.
  @Test
  void bothRoutesGiveTheSameRows() throws Exception {
    Random random = new Random(11);
    List<List<String>> kinds =
        List.of(
            List.of("1", "-0", "", "123456789012345678", "\"7\"", "NA", " 5"),
            List.of("1.50", "-0.001", "", "7", "0.30000000000000004", "1.5e-07", "\"1,234.50\""),
            List.of("2024-02-29", "", "2024-01-01 10:00:00.5", "2024-01-01T23:59:59", "1 Feb 2024"),
            List.of("2024-01-01T00:00:00Z", "2024-01-01 00:00:00+00", "", "2024-01-01 00:00:00+01"),
            List.of("true", "FALSE", "", "\"\""),
            List.of(
                "a",
                "5\" nail",
                "\"x,\"\"y\"\"\"",
                "\"\"",
                "",
                "#é\\",
                "NULL",
                "'",
                " \"b\" ",
                "\"\n\""));
    for (int round = 0; round < 60; round++) {
      int untidiness = random.nextInt(3);
      String end = random.nextBoolean() ? "\n" : "\r\n";
      StringBuilder text =
          new StringBuilder(
              List.of("", "\uFEFF").get(round % 2)
                  + List.of("a", "\"a\"", "a").get(round % 3)
                  + ",b,c,d,e,f"
                  + end);
      for (int row = 0; row < 8; row++) {
        text.append(
            kinds.stream()
                .map(
                    kind ->
                        kind.get(
                            random.nextInt(
                                kind.size() - (untidiness == 2 ? 0 : kind.size() > 5 ? 2 : 1))))
                .collect(joining(",", "", row == 7 && untidiness == 1 ? "" : end)));
      }
      Path packed = folder.resolve("packed.csv.gz");
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
        out.write(text.toString().getBytes(UTF_8));
      }
      Reading reading = Reading.of(Map.of(), Map.of("totals", "KEEP", "header-line", "1"));
      assertThat(read(text.toString(), reading)).as("%s", text).isEqualTo(read(packed, reading));
    }
  }

  @Test
  void rowsAreWholeWhereverTheBufferEnds() throws IOException {
    Random random = new Random(5);
    List<String> pieces = List.of("\"", ",", "\n", "\r\n", "😀", "abc", " ");
    List<List<String>> rows =
        Stream.generate(
                () ->
                    Stream.generate(
                            () ->
                                random
                                    .ints(random.nextInt(5), 0, pieces.size())
                                    .mapToObj(pieces::get)
                                    .collect(joining()))
                        .limit(3)
                        .toList())
            .limit(60_000)
            .toList();
    String text =
        rows.stream()
            .map(
                row ->
                    row.stream()
                        .map(
                            cell ->
                                cell.matches("[abc😀]*")
                                    ? cell
                                    : '"' + cell.replace("\"", "\"\"") + '"')
                        .collect(joining(",", "", "\r\n")))
            .collect(joining());
    List<List<String>> split = new ArrayList<>();
    try (Splitter splitter =
        new Splitter(
            new InputStreamReader(new ByteArrayInputStream(text.getBytes(UTF_8)), UTF_8), ',')) {
      while (splitter.next()) {
        split.add(splitter.texts());
      }
      assertThat(splitter.line()).isEqualTo(text.lines().count() + 1);
    }
    assertThat(split).isEqualTo(rows);
  }

  @Test
  void aShapeMeansWhatTheGeneralReadersSay() {
    Random random = new Random(9);
    Cell cell = new Cell();
    for (int round = 0; round < 100_000; round++) {
      String text =
          switch (round % 3) {
            case 0 ->
                random
                    .ints(1 + random.nextInt(12), 0, 14)
                    .mapToObj(index -> "01234567890-.,".substring(index, index + 1))
                    .collect(joining());
            case 1 ->
                BigDecimal.valueOf(random.nextLong((long) 1e17), random.nextInt(20))
                    .toPlainString();
            default ->
                "%04d-%02d-%02d"
                    .formatted(1896 + random.nextInt(120), random.nextInt(14), random.nextInt(33));
          };
      Shape shape = cell.set(text, Cell.Syntax.UNTYPED).shape();
      if (shape.kind() == Shape.Kind.NUMBER) {
        Numeral number =
            Numeral.parse(
                text, shape.hasComma() ? Reading.DecimalMark.COMMA : Reading.DecimalMark.POINT);
        assertTrue(
            number != null
                && !number.isCode()
                && number.whole() == shape.whole()
                && number.scale() == shape.scale()
                && (!shape.isSafeAsDouble() || number.survivesDouble()),
            text);
      } else if (round % 3 == 2) {
        assertTrue(
            (shape.kind() == Shape.Kind.DATE) == (Stamp.parse(text, Reading.DateOrder.DMY) != null),
            text);
      }
    }
  }

  @Test
  void jsonMayHoldWhatPythonWrites() throws Exception {
    Path file =
        Files.writeString(folder.resolve("rows.json"), "[{\"a\": NaN, \"b\": \"e\u0301\"}]");

    assertThat(read(file, Reading.INFERRED)).containsExactly("a:double|b:string", "nan|é");
  }

  private List<String> read(String text, Reading reading) throws IOException, InterruptedException {
    return read(Files.writeString(folder.resolve("text.csv"), text.replace('~', '\n')), reading);
  }

  /// The columns and their types, and then the rows.
  private List<String> read(Path file, Reading reading) throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    try (Source source = new Input.File(file).open(reading, bench, Progress.IGNORED)) {
      lines.add(
          source.columns().stream()
              .map(column -> column.name() + ":" + column.type())
              .collect(joining("|")));
      source.read(
          (select, _) ->
              lines.addAll(
                  bench.query(
                      Sql.of(
                          "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT"
                              + " coalesce(COLUMNS(*)::VARCHAR, 'null') FROM (%s))",
                          select),
                      row -> row.getString(1))));
      notes.addAll(source.notes());
    }
    return lines;
  }
}
