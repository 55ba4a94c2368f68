package dev.weir.lakehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Files go in by the command, and come out by the tools.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LoadTest {
  private Path folder;
  @AutoClose private Lake lake;
  private int tables;

  @BeforeAll
  void open(@TempDir Path workspace) throws SQLException {
    folder = workspace;
    lake = new Lake(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,day,amount\n1,2024-02-01,1234.50\n2,2024-02-13,\n",
        "\uFEFFid,day,amount\r\n1,2024-02-01,1234.50\r\n2,2024-02-13,",
        "id;day;amount\n1;01.02.2024;1.234,50\n2;13.02.2024;\n",
        "id\tday\tamount\r1\t2/1/2024\t1,234.50\r2\t2/13/2024\tNA\r",
        "Sales, 2024\n\nid,day,amount\n1,1 Feb 2024,1234.50\n\n,,\n2,13-FEB-2024,\n\n",
        "Sales,,,\nid,day,amount,\n1,2024/02/01,1234.50,\n2,\"February 13, 2024\",,\n",
        "\"id\",\"day\",\"amount\"\n\"1\",\"2024-02-01\",\"1234.50\"\n\"2\",\"2024-02-13\",\"\"\n",
        "id, day, amount\n1, 2024-02-01, 1234.50\n2, 2024-02-13, \n"
      })
  void untidyFilesGiveTheCleanResult(String text) throws IOException {
    assertThat(load("csv", text))
        .containsExactly(
            "id:long|day:date|amount:decimal(18, 2)", "1|2024-02-01|1234.50", "2|2024-02-13|NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12 | 007 | string | 007
          1 | +31201234567 | string | +31201234567
          1 | 9223372036854775807 | long | 9223372036854775807
          1 | 9223372036854775808 | decimal(38, 0) | 9223372036854775808
          1 | 0.12345678901234567890123 | decimal(38, 23) | 0.12345678901234567890123
          1 | 0.30000000000000004 | double | 0.30000000000000004
          1 | 1.5e-7 | double | 1.5E-7
          1 | x | string | x
          1 | (8.75) | decimal(18, 2) | -8.75
          1 | 8.75- | decimal(18, 2) | -8.75
          TRUE | False | boolean | false
          9:05 | 1:30 PM | time | 13:30:00
          2024-01-01 | 2024-01-01 10:00 | timestamp | 2024-01-01T10:00:00
          2024-01-01T00:00:00Z | 2024-01-01 00:30:00.5+01:00 | timestamptz | 2023-12-31T23:30:00.5Z
          2024-01-01 | 2024-01-01 10:00:00.000000001 | timestamp_ns | 2024-01-01T10:00:00.000000001
          """)
  void theLastValueOfALongFileCountsTooAndKeepsItsDigits(
      String usual, String last, String type, String shown) throws Exception {
    String table =
        loaded(file("csv", "n,v\n" + ("0," + usual + "\n").repeat(30_000) + "1," + last + "\n"));

    assertThat(header(table)).endsWith("v:" + type);
    assertThat(
            lake.scan(
                table,
                Set.of("n", "v"),
                Expressions.alwaysTrue(),
                "SELECT v FROM (%s) WHERE n = 1"))
        .containsExactly(shown);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b~1,"x~y"~1.5,z | --type=a=int | Line 4, column 'a': '1.5'
          a~1.000~1.005 | --type=a=decimal(12,2) | Line 3, column 'a': '1.005'
          a~2147483648 | --type=a=int | Line 2, column 'a'
          a~9007199254740993 | --type=a=double | Line 2, column 'a'
          a~2024-01-01 10:00 | --type=a=date | Line 2, column 'a'
          a~2024-02-30 | --type=a=date | Line 2, column 'a'
          a~2024-01-01T10:00:00+02 | --type=a=timestamp | Line 2, column 'a'
          amount~1 | --type=amout=int | Did you mean 'amount'
          a~1 | --type=a=integer | Use boolean, int
          a,b~x,01/02/2024 | --replace | --date-order
          a;b~x;1.234 | --replace | --decimal
          latitude,shelves~52.123,"1,2" | --replace | Line 2, column 'latitude'
          a~1 | --last-line=0 | --last-line counts from 1
          a~1 | --header-line=-1 | --header-line counts from 1
          a,b~1,2~3~4,5 | --replace | Line 3 has 1 fields
          a,b~1,2~3,4,5~6,7 | --replace | Line 3 has 3 fields
          a,b~1,"2~3,4 | --replace | Line 2 has a quoted field that is never closed
          1,Ann~2,Bob | --replace | --header-line
          name~Ng, Ann~Li, Bob | --replace | --header-line
          a,b~x,1~Total,1 | --replace | --totals skip
          n,a,b~1,x,1~,Total,1 | --replace | --totals skip
          a,b~x,1~Total,1~Source: our books, | --replace | Line 3 looks like a row of totals
          a,b~,kg~x,1~y,2 | --replace | Line 2 looks like a second header
          Who,~a,b~x,1~y,2 | --header-line=9 | no header and no rows
          Who,,Sums~a,b,c~x,1,2~y,3,4 | --replace | --header-line 2
          a,b~x,1~a,b~y,2 | --replace | Line 3 repeats the header
          """)
  void aFailedLoadSaysWhyAndLeavesNothing(
      String lines, String option, String message, @TempDir Path empty) throws IOException {
    WeirProcess.Finished failed =
        WeirProcess.runHere(
            "load",
            "-w",
            empty,
            file("csv", lines.replace('~', '\n')),
            "--database",
            "new",
            "--table",
            "a.b",
            option);

    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains(message);
    assertThat(empty).isEmptyDirectory();
  }

  @Test
  void optionsSettleWhatTheFileLeavesOpen() throws IOException {
    Path file =
        Files.write(
            folder.resolve("open.csv"),
            "é;01/02/2024;1.234\nTotal;;1.234\n".getBytes(Charset.forName("windows-1252")));
    assertThat(run(file, "open").err()).contains("--encoding");

    String table =
        loaded(
            file,
            "--encoding=windows-1252",
            "--header-line=0",
            "--date-order=mdy",
            "--decimal=comma",
            "--last-line=1");

    assertThat(lake.rows(table)).containsExactly("é|2024-01-02|1234");
  }

  @Test
  void everyColumnGetsANameOfItsOwn() throws IOException {
    assertThat(load("csv", "a,A,,a_2,b.c\n1,2,3,4,5\n").getFirst())
        .isEqualTo("a:long|A_3:long|column_3:long|a_2:long|b.c:long");
  }

  @Test
  void anyTextSurvives() throws IOException {
    Random random = new Random(7);
    List<String> pieces =
        List.of(",", ";", "\"", "\n", "\r", "\r\n", " ", "\\", "é", "😀", "NULL", "'", "\t", "#");
    List<String> texts =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(6), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(joining()))
            .limit(100)
            .toList();
    String rows =
        texts.stream().map(text -> "1,\"" + text.replace("\"", "\"\"") + "\"\n").collect(joining());

    assertThat(lake.rows(loaded(file("csv", "n,text\n" + rows))))
        .isEqualTo(texts.stream().map(text -> "1|" + text).toList());
  }

  @Test
  void jsonKeepsItsDigitsAndItsStrings() throws IOException {
    String first = "{\"n\": 1.10, \"code\": \"12\"}";
    String second =
        "{\"n\": 12345678901234567.89, \"on\": \"2024-01-02\", \"more\": {\"x\": [1.50]}}";
    List<String> expected =
        List.of(
            "n:decimal(38, 2)|code:string|on:date|more:string",
            "1.10|12|NULL|NULL",
            "12345678901234567.89|NULL|2024-01-02|{\"x\":[1.50]}");

    assertThat(load("json", "[" + first + ",\n" + second + "]")).isEqualTo(expected);
    assertThat(load("jsonl.gz", first + "\n" + second + "\n")).isEqualTo(expected);
    assertThat(run(file("jsonl", first + "\n{oops"), "bad").err())
        .contains("Line 2 is not valid JSON");
  }

  @Test
  void parquetKeepsItsValuesAndIsNeverRounded() throws Exception {
    Path file = folder.resolve("typed [1].parquet");
    lake.write(
        file,
        "SELECT 18446744073709551615::UBIGINT AS big, 1.5::DOUBLE AS real, '2.50' AS text,"
            + " '2024-01-01'::TIMESTAMP_NS AS at, [{x: 1}] AS items",
        "");

    String table = loaded(file, "--type=text=decimal(3,1)");

    assertThat(header(table))
        .startsWith("big:decimal(20, 0)|real:double|text:decimal(3, 1)|at:timestamp|items:list");
    assertThat(lake.rows(table))
        .containsExactly("18446744073709551615|1.5|2.5|2024-01-01T00:00:00|[{\"x\":1}]");
    assertThat(run(file, "rounded", "--type=real=int").err())
        .contains("Row 1, column 'real': '1.5'");
    assertThat(run(file, "rounded", "--type=text=int").err())
        .contains("Row 1, column 'text': '2.50'");
  }

  @Test
  void appendAddsFilesThatArePrunedAndReplaceKeepsTheHistory() throws Exception {
    String table =
        loaded(file("csv", "n,day,at,name,sum\n1,2024-01-01,2024-01-01T10:00:00Z,'a b,1.50\n"));
    Path more = file("csv.gz", "NAME,day,at,n,sum\nz,2024-06-01,2024-06-01T10:00:00Z,2,7\n");
    assertThat(run(more, table).err()).contains("--append", "--replace");
    assertThat(run(more, table, "--append").err()).isEmpty();
    assertThat(run(file("csv", "n,day,at,name,sum,extra\n3,,,,,x\n"), table, "--append").err())
        .contains("no column 'extra'");

    for (Expression first :
        List.<Expression>of(
            Expressions.equal("n", 1),
            Expressions.equal("day", "2024-01-01"),
            Expressions.equal("at", "2024-01-01T10:00:00+00:00"),
            Expressions.equal("name", "'a b"),
            Expressions.equal("sum", new BigDecimal("1.50")))) {
      assertThat(lake.scan(table, Set.of("n"), first, "%s")).as("%s", first).containsExactly("1");
    }
    assertThat(lake.rows(table)).hasSize(2);

    assertThat(run(file("csv", "n\nnew\n"), table, "--replace").err()).isEmpty();
    assertThat(lake.rows(table)).containsExactly("new");
    JsonNode before = lake.ask("describe_table", table).at("/snapshots/1/id");
    assertThat(
            lake.weir
                .owner()
                .ask(
                    "preview_rows",
                    "{database: %s, namespace: ['main'], table: %s, snapshot_id: %s}",
                    lake.id,
                    table,
                    before)
                .path("rows"))
        .hasSize(2);
  }

  @Test
  void aCodeIsNotAppendedAsANumberUnlessAsked() throws IOException {
    String table = loaded(file("csv", "zip\n90210\n"));
    Path codes = file("csv", "zip\n0\n01234\n");

    assertThat(run(codes, table, "--append").err())
        .contains("Line 3, column 'zip': '01234'", "--type 'zip=long'");
    assertThat(run(file("json", "{\"zip\": \"01234\"}"), table, "--append").err())
        .contains("'01234'");
    assertThat(run(codes, table, "--append", "--type=ZIP=long").err()).isEmpty();
    assertThat(lake.rows(table)).containsExactly("90210", "0", "1234");
  }

  @Test
  void aTabbedFileNeedNotQuoteItsQuotes() throws IOException {
    assertThat(load("tsv", "n\ttitle\n1\t\"Weird Al\" live\n2\t\"a\"\"\tb\"\n"))
        .containsExactly("n:long|title:string", "1|\"Weird Al\" live", "2|a\"\tb");
    assertThat(run(file("tsv", "n\ttitle\n1\t\"open\n2\t\"a\" b\n"), "bad").err())
        .contains("Line 2 has a quoted field");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"total\": 2, \"data\": [{\"a\": 1}, {\"a\": 2}]}",
        "{\"data\": {\"0\": 1, \"1\": 2}}"
      })
  void aJsonDocumentIsNotTakenForOneRow(String document) throws IOException {
    assertThat(run(file("json", document), "bad").err()).contains("one object", "'data'");
    assertThat(load("json", "[" + document + "]")).hasSize(2);
    assertThat(load("jsonl", document)).hasSize(2);
    assertThat(load("json", document + "\n" + document)).hasSize(3);
  }

  @Test
  void anAmountWithBothMarksSettlesTheOtherColumns() throws IOException {
    assertThat(load("csv", "units,amount\n1.200,\"1.234,50\"\n")).endsWith("1200|1234.50");
  }

  @Test
  void parquetTimesInNanosecondsLoadIfNoValueChanges() throws Exception {
    Path file = folder.resolve("times.parquet");
    lake.write(file, "SELECT '10:00:00.000001'::TIME_NS AS clock", "");
    assertThat(lake.rows(loaded(file))).containsExactly("10:00:00.000001");

    lake.write(file, "SELECT '10:00:00.000000001'::TIME_NS AS clock", "");
    assertThat(run(file, "bad").err()).contains("Row 1, column 'clock'");
    assertThat(lake.rows(loaded(file, "--type=clock=string")))
        .containsExactly("10:00:00.000000001");
  }

  @Test
  void aJsonNumberIsNeverACode() throws IOException {
    assertThat(load("json", "[{\"a\": 1e3}]")).containsExactly("a:double", "1000.0");
  }

  @Test
  void aHeaderAloneMakesAnEmptyTable() throws IOException {
    assertThat(load("csv", "a,b\n")).containsExactly("a:string|b:string");
  }

  private List<String> load(String ending, String text) throws IOException {
    String table = loaded(file(ending, text));
    return Stream.concat(Stream.of(header(table)), lake.rows(table).stream()).toList();
  }

  private String header(String table) {
    return lake.ask("describe_table", table)
        .path("columns")
        .valueStream()
        .map(column -> column.path("name").asString() + ":" + column.path("type").asString())
        .collect(joining("|"));
  }

  private Path file(String ending, String text) throws IOException {
    Path file = Files.createTempFile(folder, "data", "." + ending);
    try (OutputStream out =
        ending.endsWith("gz")
            ? new GZIPOutputStream(Files.newOutputStream(file))
            : Files.newOutputStream(file)) {
      out.write(text.getBytes(UTF_8));
    }
    return file;
  }

  private String loaded(Path file, String... options) {
    String table = "t" + tables++;
    assertThat(run(file, table, options).err()).isEmpty();
    return table;
  }

  private WeirProcess.Finished run(Path file, String table, String... options) {
    return WeirProcess.runHere(
        Stream.concat(
                Stream.<Object>of(
                    "load", "-w", folder, file, "--database", "lake", "--table", "main." + table),
                Stream.of(options))
            .toArray());
  }
}
