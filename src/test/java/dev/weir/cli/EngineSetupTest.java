package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// `SparkIT` and `PyIcebergClientIT` run the engines on what is printed.
class EngineSetupTest {
  private static final String ID = "db-" + "1".repeat(32);

  @TempDir Path folder;

  private WeirProcess.Finished connect(String line) {
    return WeirProcess.runHere(
        Stream.concat(Stream.of("connect", "-w", folder), Stream.of(line.split(" ", -1)))
            .toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"pyiceberg", "Spark", "trino", "duckdb"})
  void anotherServersDatabaseIsNamedByItsId(String engine) {
    assertThat(connect(engine + " --url https://weir.example.com/mcp --database " + ID).out())
        .contains("https://weir.example.com/iceberg", ID, "WEIR_KEY")
        .doesNotContain("/mcp");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spark                  | 0 databases
          spark --database shop  | no database 'shop'
          sprak                  | Did you mean 'spark'?
          cursor --database shop | Leave out --database
          """)
  void aMistakeNamesItsCause(String line, String expected) {
    assertThat(connect(line).err()).contains(expected);
    assertThat(folder).isEmptyDirectory();
  }
}
