package dev.weir.datasets.template;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/// A table of the methods, filters or tests that apply to a `T`.
final class Builtins<T> {
  private record Builtin<T>(List<String> parameters, BiFunction<T, Arguments, Datum> body) {}

  private final Map<String, Builtin<T>> byName = new HashMap<>();

  /// `names` and `parameters` are separated by spaces. The parameter `*` takes any arguments.
  Builtins<T> add(String names, String parameters, BiFunction<T, Arguments, Datum> body) {
    Builtin<T> builtin =
        new Builtin<>(parameters.isEmpty() ? List.of() : List.of(parameters.split(" ")), body);
    for (String name : names.split(" ", -1)) {
      byName.put(name, builtin);
    }
    return this;
  }

  Builtins<T> add(String names, Function<T, Datum> body) {
    return add(names, "", (subject, _) -> body.apply(subject));
  }

  Builtins<T> addAll(Builtins<T> others) {
    byName.putAll(others.byName);
    return this;
  }

  Set<String> names() {
    return byName.keySet();
  }

  /// The builtin of that name, bound to `subject`.
  Optional<Routine> bind(String name, T subject) {
    return Optional.ofNullable(byName.get(name))
        .map(
            builtin ->
                Routine.of(
                    name,
                    builtin.parameters(),
                    arguments -> builtin.body().apply(subject, arguments)));
  }
}
