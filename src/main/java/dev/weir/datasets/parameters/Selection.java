package dev.weir.datasets.parameters;

import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.HostObject;
import dev.weir.datasets.template.Routine;
import java.util.Optional;
import java.util.Set;

/// A parameter with its value for one call, and what a template finds in `prms`.
interface Selection extends HostObject {
  Input input();

  boolean isEnabled();

  /// Only an enabled one is asked for this.
  Widget widget();

  /// The options that the parameter's children must belong to.
  default Set<String> selectedIds() {
    return Set.of();
  }

  Optional<Routine> method(String name);

  @Override
  default String typeName() {
    return "parameter '" + input().name() + "'";
  }

  @Override
  default Optional<Datum> attribute(String name) {
    return name.equals("is_enabled")
        ? Optional.of(Routine.of(name, () -> Datum.of(isEnabled())))
        : method(name).map(Datum.class::cast);
  }

  /// As a literal of SQL.
  static Datum quoted(Datum value) {
    return Datum.of("'" + value.print().replace("'", "''") + "'");
  }
}
