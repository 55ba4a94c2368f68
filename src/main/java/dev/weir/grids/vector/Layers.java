package dev.weir.grids.vector;

import static java.util.stream.Collectors.joining;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Chooses among the layers of a file that may have several.
final class Layers {
  private Layers() {}

  /// A file with one layer need not have it named.
  static <T> T choose(
      List<T> layers, Function<T, String> name, Optional<String> wanted, Intake intake) {
    if (layers.isEmpty()) {
      throw new Malformed("it has no layer of features");
    }
    List<T> matches =
        layers.stream()
            .filter(layer -> wanted.map(name.apply(layer)::equalsIgnoreCase).orElse(true))
            .toList();
    if (matches.size() != 1) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "Argument 'layer' must name one of the layers of %s: %s.",
          intake.source(),
          layers.stream().map(name).collect(joining(", ")));
    }
    return matches.getFirst();
  }
}
