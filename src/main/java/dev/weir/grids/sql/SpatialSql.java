package dev.weir.grids.sql;

import dev.weir.grids.vector.GeometryTables;
import dev.weir.grids.vector.Vectors;
import dev.weir.scratch.SqlFunctions;
import dev.weir.scratch.TableSource;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Optional;
import java.util.Set;

/// What geometry adds to `run_sql`.
public final class SpatialSql {
  private static final String LAYER = "layer";

  /// The names are spelt out, so that listing tools loads no geometry library.
  public static final SqlFunctions FUNCTIONS =
      new SqlFunctions(
          Set.of(
              "st_point",
              "st_makepoint",
              "st_makeenvelope",
              "st_geomfromtext",
              "st_x",
              "st_y",
              "st_xmin",
              "st_xmax",
              "st_ymin",
              "st_ymax",
              "st_extent",
              "st_envelope",
              "st_area",
              "st_length",
              "st_centroid",
              "st_buffer",
              "st_makevalid",
              "st_isvalid",
              "st_isempty",
              "st_geometrytype",
              "st_distance",
              "st_dwithin",
              "st_contains",
              "st_within",
              "st_intersects",
              "st_intersection",
              "st_union",
              "st_difference",
              "st_transform",
              "st_area_spheroid",
              "st_distance_spheroid"),
          SpatialExtension.class);

  private SpatialSql() {}

  /// `ST_Read(path, layer := name)`: a file's attributes, then its geometry as `geom`.
  public static TableSource stRead(Vectors vectors) {
    return new TableSource(
        "st_read",
        (call, arguments, _) -> {
          if (arguments.positional().size() != 1
              || !(arguments.positional().getFirst() instanceof Value.Text(String address))
              || !Set.of(LAYER).containsAll(arguments.named().keySet())) {
            throw Refusal.of(
                    CommonCode.INVALID_ARGUMENT,
                    "ST_Read takes a path and, for a GeoPackage, a layer.")
                .next("Write ST_Read('zones.gpkg', layer := 'districts').");
          }
          return GeometryTables.table(
              vectors.read(
                  call,
                  address,
                  Optional.ofNullable(arguments.named().get(LAYER)).map(Value::text)));
        });
  }
}
