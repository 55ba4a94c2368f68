package dev.weir.datasets;

import dev.weir.datasets.project.DatasetCode;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.Locale;

/// How a page lays out its data.
public enum Orientation {
  /// A list of lists.
  ROWS,
  /// An object of lists.
  COLUMNS,
  /// A list of objects.
  RECORDS;

  /// In any letter case.
  public static Orientation named(String name) {
    return Arrays.stream(values())
        .filter(orientation -> orientation.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.of(
                    DatasetCode.INVALID_ORIENTATION,
                    "There is no orientation '%s'. Use rows, columns or records.",
                    name));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
