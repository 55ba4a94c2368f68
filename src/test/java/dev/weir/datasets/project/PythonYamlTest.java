package dev.weir.datasets.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.config.Yaml;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PythonYamlTest {
  @Test
  void anUnquotedIdKeepsItsZeros() {
    JsonNode ids = Yaml.parse("squirrels.yml", "[010, 1.10, 10, 0, 0.5]", new PythonYaml());

    assertThat(ids).map(JsonNode::asString).containsExactly("010", "1.10", "10", "0", "0.5");
    assertThat(ids).map(JsonNode::isNumber).containsExactly(false, true, true, true, true);
  }
}
