package dev.weir.datasets;

import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.project.Names;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/// The request headers that Squirrels' clients send, by their lower-case names.
public record Headers(Map<String, String> all) {
  private static final String CONFIGURABLE = "x-config-";
  private static final String FULL_DATASET = "mcp-full-dataset-v1";

  /// The values for configurables, by name. Refuses a name that is given in both its spellings.
  public Map<String, String> configurables() {
    Map<String, String> values = new HashMap<>();
    all.forEach(
        (header, value) -> {
          if (header.startsWith(CONFIGURABLE)) {
            String name = Names.normal(header.substring(CONFIGURABLE.length()));
            if (values.put(name, value) != null) {
              throw Refusal.of(
                  DatasetCode.DUPLICATE_CONFIGURABLE,
                  "Two headers set the configurable '%s'. Send only one.",
                  name);
            }
          }
        });
    return values;
  }

  /// Whether the client takes every row as structured content, and shows its model only the text.
  boolean wantsFullDataset() {
    return Arrays.stream(all.getOrDefault("x-feature-flags", "").split(",", -1))
        .map(String::strip)
        .anyMatch(FULL_DATASET::equals);
  }
}
