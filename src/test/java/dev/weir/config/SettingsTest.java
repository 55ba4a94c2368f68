package dev.weir.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final Setting<Integer> SLOTS =
      Setting.integer("query_slots", "Slots.", 2, 1, 99).alsoFrom("USER_QUERY_SLOTS");
  private static final Setting<Long> MEMORY = Setting.bytes("memory", "Memory.", "1GB");
  private static final Setting<List<String>> HOSTS =
      Setting.list("hosts", "Hosts.", "", host -> host);

  @TempDir Path folder;

  @Test
  void aFlagOutranksTheEnvironmentWhichOutranksTheFile() throws IOException {
    assertThat(read(Map.of(), Map.of()).get(SLOTS)).isEqualTo(2);
    write("query_slots: 3");
    assertThat(read(Map.of(), Map.of("WEIR_QUERY_SLOTS", "")).get(SLOTS)).isEqualTo(3);
    assertThat(read(Map.of(), Map.of("USER_QUERY_SLOTS", "4")).get(SLOTS)).isEqualTo(4);
    assertThat(read(Map.of(), Map.of("USER_QUERY_SLOTS", "4", "WEIR_QUERY_SLOTS", "5")).get(SLOTS))
        .isEqualTo(5);
    assertThat(read(Map.of("query_slots", "6"), Map.of("WEIR_QUERY_SLOTS", "5")).get(SLOTS))
        .isEqualTo(6);
  }

  @Test
  void aFileUnderANearNameIsNotPassedOver() throws IOException {
    Files.writeString(folder.resolve("weir.yaml"), "query_slots: 3");

    assertThatThrownBy(() -> read(Map.of(), Map.of()))
        .hasMessageContaining("Rename it to weir.yml");
  }

  @Test
  void aNoBreakSpaceIsNamed() throws IOException {
    write("memory:\u00A01GB\nquery_slots: 3");

    assertThatThrownBy(() -> read(Map.of(), Map.of())).hasMessageContaining("no-break space");
  }

  @Test
  void aFileAsWindowsSavesItReadsTheSame() throws IOException {
    write("\uFEFFmemory: 512 mb\r\nhosts:\r\n  - a\r\n  - b\r\n");

    Settings settings = read(Map.of(), Map.of());

    assertThat(settings.get(MEMORY)).isEqualTo(512L << 20);
    assertThat(settings.get(HOSTS)).containsExactly("a", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          query_slot: 3 | unknown key 'query_slot'. Did you mean 'query_slots'?
          query_slots: 0 | 'query_slots' in weir.yml must be a whole number from 1 to 99, not '0'
          memory: lots | a size such as 512MB
          {memory: 1GB, memory: 2GB} | duplicate key memory
          just text | must hold lines such as
          """)
  void aMistakeStopsTheStart(String yaml, String message) throws IOException {
    write(yaml);

    assertThatThrownBy(() -> read(Map.of(), Map.of()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @Test
  void aliasesThatMultiplyAreRefused() throws IOException {
    write(
        "a0: &a0 [x, x]\n"
            + IntStream.range(1, 40)
                .mapToObj(level -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(level, level - 1))
                .collect(joining()));

    assertThatThrownBy(() -> read(Map.of(), Map.of()))
        .hasMessageContaining("over 1,000,000 values");
  }

  private void write(String yaml) throws IOException {
    Files.writeString(folder.resolve("weir.yml"), yaml);
  }

  private Settings read(Map<String, String> flags, Map<String, String> environment)
      throws IOException {
    return Settings.read(List.of(SLOTS, MEMORY, HOSTS), flags, environment, new Workspace(folder));
  }
}
