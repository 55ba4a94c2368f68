package dev.weir.scratch.chart;

import dev.weir.tool.Doc;
import dev.weir.tool.Range;
import java.util.Optional;

/// The arguments of `show_chart`.
record ChartRequest(
    @Doc("A table_handle.") String name,
    @Doc("By default what suits the columns.") Optional<Kind> kind,
    @Doc("Column; on a choropleth, the areas' names.") Optional<String> x,
    @Doc("Column.") Optional<String> y,
    @Doc("Column of the series, or of a heatmap's or choropleth's value.") Optional<String> color,
    @Doc("Heading.") @Range(max = 200) Optional<String> title,
    @Doc("Of the value, if the table has none.") @Range(max = 40) Optional<String> unit) {}
