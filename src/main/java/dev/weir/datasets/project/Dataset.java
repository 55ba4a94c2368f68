package dev.weir.datasets.project;

import java.util.List;
import java.util.Map;

/// A model that callers may ask for.
///
/// @param parameters their names, in the order in which they are shown
/// @param configurables the default here of each of the project's configurables
public record Dataset(
    String name,
    String label,
    String description,
    String model,
    Scope scope,
    List<String> parameters,
    Map<String, String> configurables) {}
