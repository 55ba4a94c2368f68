package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import dev.weir.testing.WeirProcess.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DraftAndCheckTest {
  @TempDir private Path folder;

  private Finished weir(Object... arguments) {
    return WeirProcess.runHere(
        Stream.concat(Stream.of(arguments), Stream.of("-w", folder)).toArray());
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private void load(String table, String csv) throws IOException {
    assertThat(
            weir(
                    "load",
                    write("table.csv", csv),
                    "--database",
                    "first",
                    "--table",
                    table,
                    "--replace")
                .status())
        .isZero();
  }

  @Test
  void goesFromFilesToAPublishedModelThatFailsOnceItsKeyBreaks() throws IOException {
    load("shop.stores", "store_id,null,true: #1\n1,a,b\n2,c,d\n");
    load("shop.sales", "store_id,amount\n1,10\n1,20\n2,5\n7,1\n");

    Path model = write("model.yaml", weir("draft").out());
    Finished strict = weir("check", model, "--strict", "--totals");

    assertThat(strict.status()).isOne();
    assertThat(strict.out())
        .startsWith("ok ")
        .contains("has orphans", "Guess:")
        .containsPattern("total_amount +36");
    assertThat(weir("publish", model).out()).contains("Published shop in first.shop");
    assertThat(weir("check").status()).isZero();

    load("shop.stores", "store_id,null,true: #1\n1,a,b\n1,c,d\n");
    Finished broken = weir("check");

    assertThat(broken.status()).isOne();
    assertThat(broken.out())
        .contains(
            "FAILED  Model shop in first.shop", "(store_id) of dataset STORES has duplicates");
  }

  @Test
  void asksWhereThereIsAChoiceAndPassesNothingThatItDidNotCheck() throws IOException {
    assertThat(weir("draft").err()).contains("no tables", "weir load");
    assertThat(weir("check"))
        .matches(check -> check.status() == 1 && check.err().contains("no published model"));

    load("north.sales", "amount\n1\n");
    load("south.sales", "amount\n1\n");

    assertThat(weir("draft").err())
        .contains("--database first --namespace north", "--database first --namespace south");
    assertThat(weir("draft", "--namespace", "nort").err()).contains("Did you mean 'north'");
  }

  @Test
  void runsEveryDatasetOfAProject() throws IOException {
    write(
        "squirrels.yml",
        """
        project_variables: {name: sums, major_version: 1}
        datasets: [{name: bad}, {name: good, scope: private}]
        """);
    write("models/federates/good.sql", "SELECT * FROM (VALUES (1), (2)) AS numbers (n)");
    write("models/federates/bad.sql", "SELECT CAST('x' AS INTEGER) AS n");

    Finished check = weir("check");

    assertThat(check.status()).isOne();
    assertThat(check.out()).contains("FAILED  Dataset bad", "ok      Dataset good: rows 2");

    write("squirrels.yml", "datasets: [");

    assertThat(weir("check").out()).contains("FAILED  The datasets project", "not valid YAML");

    Files.move(folder.resolve("squirrels.yml"), folder.resolve("squirrels.yaml"));
    assertThat(weir("check").out()).contains("has a squirrels.yaml", "Rename it to squirrels.yml");
  }
}
