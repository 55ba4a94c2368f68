package dev.weir.semantic.model;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Finds what a name in a formula means. SQL ignores letter case, but an exact match comes first.
public final class Lookup {
  private Lookup() {}

  public static <T> Optional<T> find(String name, List<T> candidates, Function<T, String> nameOf) {
    List<T> alike =
        candidates.stream()
            .filter(candidate -> nameOf.apply(candidate).equalsIgnoreCase(name))
            .toList();
    return alike.size() == 1
        ? Optional.of(alike.getFirst())
        : alike.stream().filter(candidate -> nameOf.apply(candidate).equals(name)).findFirst();
  }
}
