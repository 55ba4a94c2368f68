package dev.weir.datasets.template;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The variables of one template, macro call or turn of a loop.
final class Scope {
  private final @Nullable Scope outer;
  private final Map<String, Datum> variables = new HashMap<>();

  Scope(Map<String, ? extends Datum> given) {
    outer = null;
    variables.putAll(Globals.ALL);
    variables.putAll(given);
  }

  private Scope(Scope outer) {
    this.outer = outer;
  }

  Scope inner() {
    return new Scope(this);
  }

  Datum get(String name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      Datum value = scope.variables.get(name);
      if (value != null) {
        return value;
      }
    }
    return new Datum.Undefined("'" + name + "' is undefined.");
  }

  void set(String name, Datum value) {
    variables.put(name, value);
  }
}
