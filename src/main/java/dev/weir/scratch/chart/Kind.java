package dev.weir.scratch.chart;

import java.util.Locale;

/// What a chart looks like.
enum Kind {
  LINE("Line chart"),
  BAR("Bar chart"),
  SCATTER("Scatter plot"),
  HEATMAP("Heat map"),
  CHOROPLETH("Map");

  private final String noun;

  Kind(String noun) {
    this.noun = noun;
  }

  String noun() {
    return noun;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// Whether the measure is shown by colour, rather than along the y axis.
  boolean isShaded() {
    return this == HEATMAP || this == CHOROPLETH;
  }
}
