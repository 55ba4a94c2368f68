package dev.weir.datasets.parameters;

import com.fasterxml.jackson.annotation.JsonIgnore;

/// What a parameter is called, and what kind of value it takes.
public record Input(String name, String label, String description, @JsonIgnore Kind kind) {}
