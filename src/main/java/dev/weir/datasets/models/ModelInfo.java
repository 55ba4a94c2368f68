package dev.weir.datasets.models;

import java.util.List;
import tools.jackson.databind.JsonNode;

/// What the catalog tells of a model.
///
/// @param columns those it declares, with what they inherit
/// @param config its YAML, with those columns
public record ModelInfo(
    String name,
    ModelKind kind,
    String description,
    List<ColumnInfo> columns,
    boolean isQueryable,
    JsonNode config) {}
