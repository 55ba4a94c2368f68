package dev.weir.datasets.parameters;

import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Routine;
import java.util.List;
import java.util.Map;

/// The values of a dataset's parameters for one call, in the dataset's order.
public final class Selections {
  private final Map<String, Selection> byName;
  private final List<String> warnings;

  Selections(Map<String, Selection> byName, List<String> warnings) {
    this.byName = byName;
    this.warnings = List.copyOf(warnings);
  }

  public List<Widget> widgets() {
    return byName.values().stream()
        .map(each -> each.isEnabled() ? each.widget() : new Widget.Disabled(each.input()))
        .toList();
  }

  /// One for each value that was sent for a disabled parameter.
  public List<String> warnings() {
    return warnings;
  }

  /// `prms` and `param_exists`.
  public Map<String, Datum> variables() {

    Routine exists =
        Routine.of(
            "param_exists",
            List.of("name"),
            arguments -> {
              Selection selection = byName.get(arguments.text("name"));
              return Datum.of(selection != null && selection.isEnabled());
            });
    return Map.of("prms", Datum.dict(byName), "param_exists", exists);
  }
}
