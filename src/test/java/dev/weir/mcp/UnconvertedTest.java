package dev.weir.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.tool.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnconvertedTest {
  private record Answer(int rows) {}

  @Test
  void anAnswerSurvivesConversionAsItselfAndIsThenWritten() {
    Answer answer = new Answer(3);
    Map<String, Object> result = Map.of("content", new Unconverted(answer));

    Map<?, ?> converted = Json.MAPPER.convertValue(result, Map.class);

    assertThat(converted.get("content")).isSameAs(answer);
    assertThat(Json.MAPPER.writeValueAsString(converted))
        .isEqualTo(Json.MAPPER.writeValueAsString(result))
        .isEqualTo("{\"content\":{\"rows\":3}}");
  }
}
