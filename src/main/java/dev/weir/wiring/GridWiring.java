package dev.weir.wiring;

import dev.weir.access.Gate;
import dev.weir.access.GateSettings;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.grids.ChunkPool;
import dev.weir.grids.Format;
import dev.weir.grids.Grids;
import dev.weir.grids.io.Remotes;
import dev.weir.grids.io.Storage;
import dev.weir.grids.netcdf.NetCdf;
import dev.weir.grids.sql.SpatialSql;
import dev.weir.grids.stac.Stac;
import dev.weir.grids.tiff.Tiff;
import dev.weir.grids.tools.FileList;
import dev.weir.grids.tools.GridFunctions;
import dev.weir.grids.tools.GridReader;
import dev.weir.grids.tools.GridTools;
import dev.weir.grids.vector.Vectors;
import dev.weir.grids.zarr.Zarr;
import dev.weir.grids.zonal.Zonal;
import dev.weir.scratch.Scratch;
import dev.weir.scratch.SqlAdditions;
import dev.weir.scratch.TableSource;
import dev.weir.tool.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Wires the grids toolset, and what it adds to `run_sql`.
final class GridWiring {
  static final List<Setting<?>> SETTINGS =
      Stream.<List<Setting<?>>>of(GateSettings.ALL, Remotes.SETTINGS, List.of(ChunkPool.MEMORY))
          .flatMap(List::stream)
          .toList();

  private final Gate gate;
  private final Scratch scratch;
  private final GridReader reader;
  private final Vectors vectors;
  private final Zonal zonal;

  GridWiring(Weir weir, Door door) {
    Settings settings = weir.settings();
    gate =
        new Gate(
            weir.workspace(),
            settings,
            door == Door.HTTP ? Gate.Audience.USERS : Gate.Audience.OWNER);
    List<Format> files = List.of(new Tiff(), new NetCdf(), new Zarr());
    List<Format> formats = Stream.concat(Stream.of(new Stac(files)), files.stream()).toList();
    Grids grids =
        new Grids(
            new Storage(gate, new Remotes(settings)),
            formats,
            weir.engine().slots(),
            new ChunkPool(settings));
    scratch = weir.scratch();
    reader = new GridReader(grids, scratch);
    vectors = new Vectors(grids, weir.engine(), weir.temp());
    zonal = new Zonal(grids, vectors, scratch, this::sqlAdditions);
  }

  List<Tool> tools() {
    List<Tool> tools =
        new ArrayList<>(new GridTools(reader, zonal, scratch, sqlAdditions()).tools());
    tools.addFirst(new FileList(gate).tool());
    tools.add(zonal.tool());
    return tools;
  }

  SqlAdditions sqlAdditions() {
    List<TableSource> sources = new ArrayList<>(new GridFunctions(reader).sources());
    sources.add(SpatialSql.stRead(vectors));
    return new SqlAdditions(sources, List.of(SpatialSql.FUNCTIONS));
  }
}
