package dev.weir.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkbookTest {
  @AutoClose private static Desk desk;

  @BeforeAll
  static void open(@TempDir Path folder) throws SQLException {
    desk = new Desk(folder);
  }

  @Test
  void eachSheetWithDataIsATable() throws IOException {
    Path file =
        desk.save(
            "Budget 2024.xlsx",
            new Xlsx()
                .sheet("Q1 Sales", "visible", "n~1")
                .sheet("Blank", "visible", "|~ |")
                .sheet("Lookup", "hidden", "n~2")
                .sheet("Costs", "visible", "n~3")
                .bytes());

    assertThat(desk.output("load", file)).contains("'Blank' (empty)", "'Lookup' (hidden)");
    assertThat(desk.table("budget_2024_q1_sales")).containsExactly("n:long", "1");
    assertThat(desk.table("budget_2024_costs")).containsExactly("n:long", "3");
    assertThat(desk.complaint("load", file, "--table=one")).contains("--sheet", "'Costs'");
    assertThat(desk.complaint("load", file, "--sheet=Cost")).contains("Did you mean 'Costs'");
    desk.output("load", file, "--sheet=lookup", "--table=one");
    assertThat(desk.table("one")).containsExactly("n:long", "2");
  }

  /// The serials of 3.17.4.1 in the standard's first edition are 1, 3687 and 38749 for these days.
  @Test
  void aNumberMeansWhatItsFormatSays() throws IOException {
    assertThat(
            load(
                new Xlsx(),
                """
                day|at|clock|span|zip|share|sum|km\
                ~1@#14|38749.5@yyyy\\-mm\\-dd hh:mm|0.4375@h:mm AM/PM|1.5@#46|1234@00000|0.125@#10|0.30000000000000004|5@0.0 "days"\
                ~3687@[$-409]mmm|38749.999999999@#22|0@#21|0.25@[h]:mm|90210@00000|1E-3@0%|19.989999999999998|6@[Red]0\
                ~38749@#31|||||||\
                """))
        .containsExactly(
            "day:date|at:timestamp|clock:time|span:string|zip:string|share:decimal(18,"
                + " 3)|sum:decimal(18, 2)|km:long",
            "1900-01-01|2006-02-01T12:00:00|10:30:00|36:00:00|01234|0.125|0.30|5",
            "1910-02-03|2006-02-02T00:00:00|00:00:00|06:00:00|90210|0.001|19.99|6",
            "2006-02-01|NULL|NULL|NULL|NULL|NULL|NULL|NULL");
    assertThat(load(new Xlsx().with("<workbookPr date1904='1'/>"), "day~0@#14~37287@#14"))
        .containsExactly("day:date", "1904-01-01", "2006-02-01");
  }

  @Test
  void formulasGiveTheirResultsAndErrorsAreNamed() throws IOException {
    Path file =
        save(
            new Xlsx(),
            """
            n|text|ok\
            ~<><f>1+1</f><v>2</v>|<t='str'><f>A1</f><v>a_x000D_b</v>|<t='b'><f>TRUE</f><v>1</v>\
            ~<t='e'><f>1/0</f><v>#DIV/0!</v>|<t='str'><f>""</f><v/>|<t='b'><v>0</v>\
            ~<t='inlineStr'><is><t>7</t></is>|<t='e'><v>#N/A</v>|\
            """);

    assertThat(desk.output("load", file, "--replace")).contains("no value: 2, the first in A3");
    assertThat(desk.table("book"))
        .containsExactly(
            "n:long|text:string|ok:boolean", "2|a\rb|true", "NULL|NULL|false", "7|NULL|NULL");
  }

  @Test
  void aFormulaThatWasNeverCalculatedIsNoEmptyCellAndNoZero() throws IOException {
    assertThat(desk.complaint("load", save(new Xlsx(), "a|b~1|<><f>A2*2</f><v/>"), "--replace"))
        .contains("B2 has never been calculated");
    Xlsx placeholders = new Xlsx().with("<calcPr fullCalcOnLoad='1'/>");
    assertThat(
            desk.complaint("load", save(placeholders, "a|b~1|<><f>A2*2</f><v>0</v>"), "--replace"))
        .contains("B2 has never been calculated");
  }

  @Test
  void titlesMarginsAndMergedLabelsGiveTheCleanTable() throws IOException {
    assertThat(
            load(
                new Xlsx(),
                "~|Sales~~|Exported by|Ann~~|region|shop|sum~|North |a|10~||b|25~~|South|c|7||late",
                "B2:D3",
                "B7:B8"))
        .containsExactly(
            "region:string|shop:string|sum:long|column_6:string",
            "North|a|10|NULL",
            "North|b|25|NULL",
            "South|c|7|late");
  }

  @Test
  void aMergedNumberMayBeALabelOrAnAmount() throws IOException {
    Path file = save(new Xlsx(), "n|shop~2024|a~|b", "A2:A3");

    assertThat(desk.complaint("load", file, "--replace")).contains("2024", "--merged-numbers");
    desk.output("load", file, "--replace", "--merged-numbers=repeat");
    assertThat(desk.table("book")).endsWith("2024|a", "2024|b");
    desk.output("load", file, "--replace", "--merged-numbers=once");
    assertThat(desk.table("book")).endsWith("2024|a", "NULL|b");
  }

  /// An American Excel takes 01/02/2024 for 2 January, serial 45293, and leaves 13/02/2024 as text.
  @Test
  void datesThatASpreadsheetHalfUnderstoodAreRefused() throws IOException {
    Path file = save(new Xlsx(), "day~45293@#14~13/02/2024");
    assertThat(desk.complaint("load", file, "--replace"))
        .contains("line 2", "swapped", "'day=date'");
    desk.output("load", file, "--replace", "--type=day=date");
    assertThat(load(new Xlsx(), "day~45293@#14~45335@#14~14/02/2024"))
        .endsWith("2024-01-02", "2024-02-13", "2024-02-14");
  }

  @Test
  void storedNumbersAndTypedOnesKeepTheirOwnMarks() throws IOException {
    assertThat(load(new Xlsx(), "a~1.234~2,5")).endsWith("1.234", "2.500");
    assertThat(desk.complaint("load", save(new Xlsx(), "a|b~0.5|1,234"), "--replace"))
        .contains("--decimal");
  }

  @Test
  void whatIsNoWorkbookOrUnpacksWithoutBoundIsRefused() throws IOException {
    byte[] whole = new Xlsx().sheet("a", "visible", "n~1").bytes();
    assertThat(desk.complaint("load", desk.save("cut.xlsx", Arrays.copyOf(whole, 300))))
        .contains("not an Excel workbook");
    assertThat(desk.complaint("load", save(new Xlsx(), "n~<t='s'><v>9</v>"), "--replace"))
        .contains("damaged");
    assertThat(
            desk.complaint("load", save(new Xlsx().with(" ".repeat(17 << 20)), "n~1"), "--replace"))
        .contains("more than Weir reads");
  }

  private static Path save(Xlsx workbook, String rows, String... merges) throws IOException {
    return desk.save("book.xlsx", workbook.sheet("Data", "visible", rows, merges).bytes());
  }

  private static List<String> load(Xlsx workbook, String rows, String... merges)
      throws IOException {
    desk.output("load", save(workbook, rows, merges), "--replace");
    return desk.table("book");
  }
}
