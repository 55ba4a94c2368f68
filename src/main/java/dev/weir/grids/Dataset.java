package dev.weir.grids;

import dev.weir.grids.io.Parallel;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// What an address holds: one grid, or several by name.
public sealed interface Dataset {
  record Single(Grid grid) implements Dataset {}

  /// A catalogue or a search without items.
  record Empty(String reason) implements Dataset {}

  /// Variables or assets.
  ///
  /// @param names those that are known; a remote Zarr group may hold more than it lists
  record Group(String name, List<String> names, Parallel.Step<String, Optional<Grid>> reader)
      implements Dataset {}

  /// The grid that `asset` names, which may be left out if there is only one.
  default Grid grid(Optional<String> asset) throws IOException, InterruptedException {
    return switch (this) {
      case Single(Grid grid)
          when asset.isEmpty() || ("/" + grid.name()).endsWith("/" + asset.get()) ->
          grid;
      case Single(Grid grid) ->
          throw Refusal.of(
                  CommonCode.INVALID_ARGUMENT,
                  "'%s' is a single grid, and has no asset '%s'.",
                  grid.name(),
                  asset.orElseThrow())
              .next("Leave asset out.");
      case Empty(String reason) -> throw Refusal.of(CommonCode.NOT_FOUND, "%s", reason);
      case Group group -> {
        List<String> names = group.names();
        String choices =
            names.isEmpty() ? "It lists none." : "It has: " + String.join(", ", names) + ".";
        String chosen =
            asset
                .or(() -> names.size() == 1 ? Optional.of(names.getFirst()) : Optional.empty())
                .orElseThrow(
                    () ->
                        Refusal.of(
                            CommonCode.INVALID_ARGUMENT,
                            "Say with asset which grid of '%s' you mean. %s",
                            group.name(),
                            choices));
        yield group
            .reader()
            .apply(chosen)
            .orElseThrow(
                () ->
                    Refusal.of(
                        CommonCode.NOT_FOUND,
                        "'%s' has no asset '%s'. %s",
                        group.name(),
                        chosen,
                        choices));
      }
    };
  }
}
