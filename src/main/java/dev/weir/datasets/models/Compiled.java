package dev.weir.datasets.models;

import dev.weir.table.Value;
import java.util.Map;

/// A model's query as it would run.
public record Compiled(String language, String definition, Map<String, Value> placeholders) {}
