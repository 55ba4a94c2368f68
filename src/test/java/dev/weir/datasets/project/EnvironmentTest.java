package dev.weir.datasets.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentTest {
  @TempDir Path folder;

  private Environment read(String env) throws IOException {
    Files.writeString(folder.resolve(".env"), env);
    return Environment.read(
        folder, Map.of("HOST", "db", "A", "process", "B", "process", "C", "process"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          X=plain text               | plain text
          export X = spaced # note   | spaced
          X=a#b                      | a#b
          X= # note                  | ``
          X='it\\'s # not \\n a note' | it's # not \\n a note
          X="a\\"b\\\\c" # note      | a"b\\c
          X=["NA", "-"]              | ["NA", "-"]
          X=${HOST}:${PORT:-5432}$Y  | db:5432$Y
          X=C:\\data\\$1             | C:\\data\\$1
          """)
  void valuesAreReadAsPythonDotenvReadsThem(String line, String value) throws IOException {
    assertThat(read("\uFEFF# comment\r\n\r\n" + line + "\r\nNEXT=1").variables())
        .containsEntry("X", value)
        .containsEntry("NEXT", "1");
  }

  @Test
  void aQuotedValueMaySpanLinesAndBeLong() throws IOException {
    String key = "k".repeat(100_000);

    assertThat(read("X=\"one\n" + key + "\\n\"").variables())
        .containsEntry("X", "one\n" + key + "\n");
  }

  @Test
  void theLaterSourceWins() throws IOException {
    Files.writeString(folder.resolve(".env.local"), "C=local");

    assertThat(read("B=env\nC=env").variables())
        .containsEntry("A", "process")
        .containsEntry("B", "env")
        .containsEntry("C", "local");
  }

  @Test
  void aBrokenLineIsPlacedWithoutShowingIt() {
    assertThatThrownBy(() -> read("A=1\nKEY=\"secret\n"))
        .hasMessageStartingWith(".env, line 2")
        .hasMessageNotContaining("secret");
  }

  @Test
  void squirrelsVariablesAreTyped() throws IOException {
    Environment environment =
        read(
            """
            SQRL_DATASETS__SQL_TIMEOUT_SECONDS=0.5
            SQRL_AUTH__TOKEN_EXPIRE_MINUTES=5
            SQRL_SEEDS__INFER_SCHEMA=False
            SQRL_SEEDS__NA_VALUES='["-"]'
            SQRL_PERMISSIONS__ELEVATED_ACCESS_LEVEL=member
            SQRL_SECRET__KEY=
            """);

    assertThat(environment.sqlTimeLimit()).hasMillis(500);
    assertThat(environment.tokenLifetime()).hasMinutes(5);
    assertThat(environment.infersSeedTypes()).isFalse();
    assertThat(environment.seedNullValues()).containsExactly("-");
    assertThat(environment.elevatedLevel()).isEqualTo(Level.MEMBER);
    assertThat(environment.secretKey()).isEmpty();
    assertThat(environment.resultCache())
        .isEqualTo(new Environment.CacheLimits(128, Duration.ofHours(1)));
  }
}
