package dev.weir.cli;

import dev.weir.access.Gate;
import dev.weir.access.GateSettings;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.grids.ChunkPool;
import dev.weir.grids.Grids;
import dev.weir.grids.io.Remotes;
import dev.weir.grids.io.Storage;
import dev.weir.grids.sql.SpatialSql;
import dev.weir.grids.tiff.Tiff;
import dev.weir.grids.vector.Vectors;
import dev.weir.grids.zarr.Zarr;
import dev.weir.grids.zonal.Zonal;
import dev.weir.scratch.SqlAdditions;
import dev.weir.tool.Tool;
import java.util.List;
import java.util.stream.Stream;

/// Wires the grids toolset, and what it adds to `run_sql`.
final class GridWiring {
  static final List<Setting<?>> SETTINGS =
      Stream.<List<Setting<?>>>of(GateSettings.ALL, Remotes.SETTINGS, List.of(ChunkPool.MEMORY))
          .flatMap(List::stream)
          .toList();

  final Grids grids;
  private final Vectors vectors;
  private final Zonal zonal;

  GridWiring(Weir weir, Door door) {
    Settings settings = weir.settings();
    Gate gate =
        new Gate(
            weir.workspace(),
            settings,
            door == Door.HTTP ? Gate.Fallback.NOTHING : Gate.Fallback.WORKSPACE);
    grids =
        new Grids(
            new Storage(gate, new Remotes(settings)),
            List.of(new Tiff(), new Zarr()),
            weir.engine().slots(),
            new ChunkPool(settings));
    vectors = new Vectors(grids, weir.engine(), weir.temp());
    zonal = new Zonal(grids, vectors, weir.scratch(), this::sqlAdditions);
  }

  List<Tool> tools() {
    return List.of(zonal.tool());
  }

  SqlAdditions sqlAdditions() {
    return new SqlAdditions(List.of(SpatialSql.stRead(vectors)), List.of(SpatialSql.FUNCTIONS));
  }
}
