package dev.weir.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnswerTextTest {
  @Test
  void takesRowsAsArraysOrObjectsAndColumnsAsNamesOrObjects() {
    String table = "city  n\n----  -\nOslo  7\n";

    assertThat(text("{columns: ['city', 'n'], rows: [['Oslo', 7]]}")).isEqualTo(table);
    assertThat(text("{columns: [{name: 'city'}, {name: 'n'}], rows: [{n: 7, city: 'Oslo'}]}"))
        .isEqualTo(table);
    assertThat(text("{values: [{city: 'Oslo', n: 7}]}")).isEqualTo(table);
  }

  @Test
  void keepsWarningsAndEveryDigit() {
    assertThat(
            text(
                "{columns: ['n'], rows: [[0.12345678901234567890], [null]], warnings: ['Mind"
                    + " this.'], notes: []}"))
        .isEqualTo(
            """
                                 n
            ----------------------
            0.12345678901234567890
                              NULL

            warnings: ["Mind this."]
            """);
  }

  @Test
  void alignsWideCharacters() {
    assertThat(text("{columns: ['a', 'b'], rows: [['東京', 'x'], ['Oslo', 'y']]}"))
        .contains("東京  x\nOslo  y");
  }

  @Test
  void indentsAnAnswerWithoutRows() {
    assertThat(text("{tables: []}")).isEqualTo("{\n  \"tables\" : [ ]\n}\n");
  }

  @Test
  void noControlCharacterReachesTheTerminal() {
    String controls =
        IntStream.range(0, 0xA0)
            .filter(Character::isISOControl)
            .mapToObj(Character::toString)
            .collect(joining());

    for (String shape :
        List.of(
            "{columns: [%s], rows: [[%s]], note: %s}",
            "{a: %s, %s: [%s]}", "{columns: ['a'], rows: [[[%s, %s, %s]]]}")) {
      assertThat(text(shape, controls, controls, controls).replace("\n", ""))
          .doesNotContainPattern("\\p{Cc}");
    }
  }

  private static String text(String answer, Object... values) {
    return AnswerText.of(Agent.json(answer, values));
  }
}
