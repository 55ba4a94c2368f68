package dev.weir.datasets.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/// Compares with what Python's Jinja2 printed, as `record.py` wrote it down.
class JinjaAgreementTest {
  @Test
  void printsWhatJinjaPrintsAndRefusesWhatItRefuses() throws IOException {
    Map<String, Datum> variables = new HashMap<>();
    Json.MAPPER
        .readTree(resource("variables.json"))
        .forEachEntry((name, value) -> variables.put(name, Datum.fromJson(value)));
    variables.put("day", Datum.of(LocalDate.parse("2024-02-29")));
    variables.put("moment", Datum.of(LocalDateTime.parse("2024-02-29T13:05:09.25")));
    List<String> records = resource("outputs.jsonl").lines().toList();

    List<String> differences = new ArrayList<>();
    for (String line : records) {
      JsonNode recorded = Json.MAPPER.readTree(line);
      try {
        String output =
            Template.compile(new Template.Source("model.sql", recorded.get(0).asString()))
                .render(variables);
        if (recorded.get(1).isNull() || !output.equals(recorded.get(1).asString())) {
          differences.add(line + " printed " + output);
        }
      } catch (Refusal refusal) {
        if (!recorded.get(1).isNull() || !refusal.getMessage().startsWith("model.sql, line 1: ")) {
          differences.add(line + " was refused: " + refusal.getMessage());
        }
      }
    }

    assertThat(records).hasSizeGreaterThan(2_000);
    assertThat(String.join("\n", differences)).isEmpty();
  }

  private static String resource(String name) throws IOException {
    try (InputStream file = JinjaAgreementTest.class.getResourceAsStream(name)) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }
}
