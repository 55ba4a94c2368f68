package dev.weir.datasets.project;

import com.fasterxml.jackson.annotation.JsonProperty;

/// A value for templates that elevated callers may set by a header.
public record Configurable(
    String name, @JsonProperty("default") String fallback, String label, String description) {}
