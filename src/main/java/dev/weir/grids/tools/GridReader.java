package dev.weir.grids.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.math.LongMath;
import dev.weir.engine.Slots;
import dev.weir.grids.Dataset;
import dev.weir.grids.Grid;
import dev.weir.grids.GridRequest;
import dev.weir.grids.Grids;
import dev.weir.grids.Plane;
import dev.weir.grids.Selection;
import dev.weir.grids.io.Parallel;
import dev.weir.scratch.Scratch;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// What the tools and the SQL functions both do. Each method holds a slot while it works.
public final class GridReader {
  private static final int MOST_DESCRIBED = 500;

  record Cost(
      @JsonProperty("total_chunks") long totalChunks,
      @JsonProperty("total_bytes") long totalBytes,
      @JsonProperty("total_cells") @JsonInclude(JsonInclude.Include.NON_ABSENT)
          Optional<Long> totalCells) {
    static Cost of(Grid grid, long chunks, Optional<Long> cells) {
      return new Cost(chunks, LongMath.saturatedMultiply(chunks, grid.chunkBytes()), cells);
    }
  }

  record Read(Table table, Optional<String> unit, List<String> warnings) {
    Map<String, String> units() {
      return unit.map(each -> Map.of("value", each)).orElse(Map.of());
    }
  }

  private final Grids grids;
  private final Room room;

  public GridReader(Grids grids, Scratch scratch) {
    this.grids = grids;
    room = new Room(scratch);
  }

  List<Description> describe(GridRequest request) throws IOException, InterruptedException {
    try (Slots.Slot _ = grids.slot()) {
      Dataset dataset = grids.open(request);
      if (!(dataset instanceof Dataset.Group group)
          || request.asset().isPresent()
          || group.names().size() < 2) {
        Grid grid = dataset.grid(request.asset());
        String name =
            dataset instanceof Dataset.Group only
                ? request.asset().orElseGet(only.names()::getFirst)
                : grid.name().substring(grid.name().lastIndexOf('/') + 1);
        return List.of(Description.of(name, grid));
      }
      if (group.names().size() > MOST_DESCRIBED) {
        throw Refusal.of(
                CommonCode.TOO_LARGE, "'%s' has %d grids.", group.name(), group.names().size())
            .next("Name one with asset, such as '%s'.", group.names().getFirst());
      }
      return Parallel.map(
          group.names(),
          name -> {
            try {
              return Description.of(name, group.grid(Optional.of(name)));
            } catch (Refusal refusal) {
              return Description.unreadable(name, refusal);
            }
          });
    }
  }

  Cost estimate(GridRequest request) throws IOException, InterruptedException {
    try (Slots.Slot _ = grids.slot()) {
      Selection selection = grids.select(request);
      return Cost.of(selection.grid(), selection.chunkCount(), Optional.of(selection.cellCount()));
    }
  }

  Read window(Call call, GridRequest request) throws IOException, InterruptedException {
    try (Slots.Slot _ = grids.slot()) {
      Selection selection = grids.select(request);
      return new Read(
          Window.read(call, selection, grids.pool(), room),
          selection.grid().units(),
          selection.warnings());
    }
  }

  Read series(Call call, GridRequest request, Points points, Series.Method method)
      throws IOException, InterruptedException {
    try (Slots.Slot _ = grids.slot()) {
      Selection selection = grids.select(points.box().map(request::near).orElse(request));
      Plane plane = selection.grid().plane();
      if (request.select().keySet().stream()
          .anyMatch(
              name ->
                  name.equalsIgnoreCase(plane.x().name())
                      || name.equalsIgnoreCase(plane.y().name()))) {
        throw Refusal.of(
            CommonCode.INVALID_ARGUMENT,
            "The points decide '%s' and '%s', so select cannot.",
            plane.x().name(),
            plane.y().name());
      }
      Series series = Series.read(call, selection, points, method, grids.pool(), room);
      return new Read(
          series,
          selection.grid().units(),
          Stream.concat(selection.warnings().stream(), series.warnings().stream()).toList());
    }
  }
}
