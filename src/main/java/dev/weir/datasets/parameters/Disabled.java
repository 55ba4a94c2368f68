package dev.weir.datasets.parameters;

import dev.weir.datasets.template.Routine;
import dev.weir.datasets.template.TemplateError;
import java.util.Optional;

/// A date, number or text parameter to which no option applies.
record Disabled(Input input) implements Selection {
  @Override
  public boolean isEnabled() {
    return false;
  }

  @Override
  public Widget widget() {
    return new Widget.Disabled(input);
  }

  @Override
  public Optional<Routine> method(String name) {
    throw TemplateError.of(
        "Parameter '%s' has no value, as none of its options applies. Ask param_exists(\"%s\")"
            + " before %s.",
        input.name(), input.name(), name);
  }
}
