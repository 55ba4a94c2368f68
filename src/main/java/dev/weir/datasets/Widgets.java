package dev.weir.datasets;

import dev.weir.datasets.parameters.Widget;
import java.util.List;

/// Parameters with their options and selections.
public record Widgets(List<Widget> parameters) {}
