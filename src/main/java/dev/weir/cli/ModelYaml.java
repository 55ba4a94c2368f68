package dev.weir.cli;

import dev.weir.tool.Json;
import java.util.Set;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Writes a drafted model for a person to edit: a field or a key on one line, and the rest in
/// blocks.
final class ModelYaml {
  private static final Set<String> ON_ONE_LINE =
      Set.of("primary_key", "unique_keys", "from_columns", "to_columns");

  private ModelYaml() {}

  static String of(ObjectNode model) {
    ObjectNode document = Json.object();
    document.putArray("semantic_model").add(model);
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new CoreSchema())
            .setSplitLines(false)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .build();
    return new Present(settings)
        .emitToString(new Serialize(settings).serializeOne(node("", document)).iterator());
  }

  /// All of a draft's values are text. `key` is that which the value, or its list, stands under.
  private static Node node(String key, JsonNode value) {
    if (value.isArray()) {
      return new SequenceNode(
          Tag.SEQ,
          value.valueStream().map(item -> node(key, item)).toList(),
          ON_ONE_LINE.contains(key) ? FlowStyle.FLOW : FlowStyle.BLOCK);
    }
    if (value.isObject()) {
      return new MappingNode(
          Tag.MAP,
          value
              .propertyStream()
              .map(
                  entry ->
                      new NodeTuple(text(entry.getKey()), node(entry.getKey(), entry.getValue())))
              .toList(),
          key.equals("fields") ? FlowStyle.FLOW : FlowStyle.BLOCK);
    }
    return text(value.asString());
  }

  private static Node text(String text) {
    return new ScalarNode(
        Tag.STR,
        text,
        TextTable.printable(text).equals(text) ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED);
  }
}
