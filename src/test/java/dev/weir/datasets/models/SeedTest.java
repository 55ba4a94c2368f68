package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.lines;
import static dev.weir.datasets.models.TestProject.types;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeedTest {
  @TempDir static Path folder;
  @AutoClose private static TestProject project;

  @BeforeAll
  static void start() {
    project = new TestProject(folder);
  }

  @BeforeEach
  void reset() throws IOException {
    project.reset().write(".env", "");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,code,rate,day,open,note\n1,007,0.5,2025-01-31,true,NA\n2,010,12,NA,FALSE,Total\n",
        """
        \uFEFFid,code,rate,day,open,note\r
        1,007,0.5,2025-01-31,true,\r
        \r
        2,010,12,,false,Total\r
        ,,,,,\r
        """,
        """
        Rates

        id;code;rate;day;open;note
        1;007;0,5;31.01.2025;TRUE;
        2;010;12;;FALSE;Total
        """
      })
  void typesAreInferredHoweverTheFileWasSaved(String text) throws Exception {
    Table seed = project.write("seeds/rates.csv", text).run("rates");

    assertThat(types(seed))
        .containsExactly("BIGINT", "VARCHAR", "DOUBLE", "DATE", "BOOLEAN", "VARCHAR");
    assertThat(lines(seed))
        .containsExactly("1|007|0.5|2025-01-31|true|null", "2|010|12.0|null|false|Total");
  }

  @Test
  void labelsWithUnitsStayTextAndStraySpacesGo() throws Exception {
    Table seed =
        project
            .write("seeds/offers.csv", "label,from,name,name\n10%,1:30 PM, Ann ,x\n")
            .run("offers");

    assertThat(types(seed)).containsExactly("VARCHAR", "TIME", "VARCHAR", "VARCHAR");
    assertThat(lines(seed)).containsExactly("10%|13:30:00|Ann|x");
  }

  @Test
  void declaredColumnsAreCastAndTheRestStayText() throws Exception {
    Table seed =
        project
            .write("seeds/plans.csv", "fee,minutes,rank\n12.5,30,1\n0,NA,2\n")
            .write(
                "seeds/plans.YML",
                "cast_column_types: true\n"
                    + "columns: [{name: fee, type: decimal}, {name: minutes, type: integer}]")
            .run("plans");

    assertThat(types(seed)).containsExactly("DECIMAL(18,2)", "INTEGER", "VARCHAR");
    assertThat(lines(seed)).containsExactly("12.50|30|1", "0.00|null|2");
  }

  @Test
  void theEnvironmentSetsInferenceAndNullMarks() throws Exception {
    Table seed =
        project
            .write(".env", "SQRL_SEEDS__INFER_SCHEMA=false\nSQRL_SEEDS__NA_VALUES=[\"-\"]")
            .write("seeds/lands.csv", "code,rank\nNA,1\nTotal,-\n")
            .run("lands");

    assertThat(types(seed)).containsExactly("VARCHAR", "VARCHAR");
    assertThat(lines(seed)).containsExactly("NA|1", "Total|null");
  }

  @Test
  void whatIsUnclearOrDoesNotFitIsRefusedWithItsPlace() throws Exception {
    assertThatThrownBy(() -> project.write("seeds/days.csv", "id,day\n1,01/02/2024\n").load())
        .hasMessageContainingAll("seeds/days.csv", "Line 2", "01/02/2024", "2025-01-31")
        .hasMessageNotContaining("--");
    project.write(
        "seeds/days.yml", "cast_column_types: true\ncolumns: [{name: id, type: integer}]");
    assertThatThrownBy(() -> project.write("seeds/days.csv", "id,day\n1,a\n1.5,b\n").load())
        .hasMessageContainingAll("Line 3", "'id'", "1.5");
  }

  @Test
  void totalsAndSerialDatesAreRefusedUntilTheSeedSaysWhatTheyAre() throws Exception {
    project.write("seeds/sales.csv", "shop,sold\na,10\nb,25\nTotal,35\n");
    assertThatThrownBy(project::load)
        .hasMessageContainingAll("seeds/sales.csv", "Line 4", "totals: skip")
        .hasMessageNotContaining("--");
    assertThat(project.write("seeds/sales.yml", "totals: skip").lines("sales"))
        .containsExactly("a|10", "b|25");
    assertThat(project.write("seeds/sales.yml", "totals: keep").lines("sales")).hasSize(3);
    assertThatThrownBy(() -> project.write("seeds/sales.yml", "totals: drop").load())
        .hasMessageContainingAll("skip", "keep");

    project.write("seeds/sales.yml", "{}").write("seeds/sales.csv", "date\n45323\n");
    assertThatThrownBy(project::load).hasMessageContainingAll("45323", "cast_column_types");
    project.write(
        "seeds/sales.yml", "cast_column_types: true\ncolumns: [{name: date, type: date}]");
    assertThat(project.lines("sales")).containsExactly("2024-02-01");
  }

  @Test
  void anEditedSeedReplacesTheOneInTheWorker() throws Exception {
    assertThat(project.write("seeds/one.csv", "n\n1\n").lines("one")).containsExactly("1");
    assertThat(project.write("seeds/one.csv", "n\n2\n").lines("one")).containsExactly("2");
  }
}
