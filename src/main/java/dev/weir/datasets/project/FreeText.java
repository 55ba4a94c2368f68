package dev.weir.datasets.project;

import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.HostObject;
import dev.weir.datasets.template.Routine;
import dev.weir.datasets.template.TemplateError;
import java.util.Optional;

/// Text that a caller typed. A template can bind it to a placeholder, and can never print it.
public record FreeText(String text) implements HostObject {
  @Override
  public String typeName() {
    return "entered text";
  }

  @Override
  public Optional<Datum> attribute(String name) {
    return name.equals("apply_percent_wrap")
        ? Optional.of(Routine.of(name, () -> new FreeText("%" + text + "%")))
        : Optional.empty();
  }

  @Override
  public String print() {
    throw TemplateError.of(
        "Entered text cannot be printed into SQL. Bind it with set_placeholder(\"name\", text),"
            + " then write $name, or :name on a connection that is not DuckDB.");
  }
}
