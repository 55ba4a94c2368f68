package dev.weir.datasets;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.datasets.models.ColumnInfo;
import dev.weir.datasets.parameters.Widget;
import java.util.List;

/// What one caller may ask for: every parameter at its default, and the datasets in scope.
public record Catalog(
    List<Widget> parameters,
    List<Entry> datasets,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {
  /// A dataset.
  ///
  /// @param configurables empty unless the caller is elevated
  public record Entry(
      String name,
      String label,
      String description,
      List<Preset> configurables,
      List<String> parameters,
      Schema schema) {}

  public record Preset(String name, @JsonProperty("default") String fallback) {}

  /// The columns that the model's YAML declares.
  public record Schema(List<ColumnInfo> fields) {}
}
