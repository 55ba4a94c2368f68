package dev.weir.datasets.models;

/// That the model `target` reads the model `source`, at `buildtime` or at `runtime`.
public record Dependency(String type, String source, String target) {}
