package dev.weir.scratch.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The browser's part of a chart.
public final class ChartAssets {

  private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/dist/d3.min.js";

  private ChartAssets() {}

  /// One ES module that needs no other, and exports `draw(element, answer)`.
  public static String script() {
    return Stream.of(D3, "marks.js", "chart.js")
        .map(ChartAssets::read)
        .collect(Collectors.joining("\n"));
  }

  public static String style() {
    return read("chart.css");
  }

  /// The MCP App: a page that requests nothing, and draws the answer that its host hands it.
  static String app() {
    return read("app.html").formatted(style(), script(), read("app.js"));
  }

  private static String read(String name) {
    try {
      return Resources.toString(Resources.getResource(ChartAssets.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
