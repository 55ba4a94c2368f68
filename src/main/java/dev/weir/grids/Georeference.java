package dev.weir.grids;

import java.util.Optional;

/// What ties a grid's x and y to the Earth.
///
/// @param label the CRS that the file declares, or `UNKNOWN`
/// @param crs that one, or WGS 84 for undeclared latitudes and longitudes
/// @param obstacle why spatial questions cannot be answered, to follow the grid's name
public record Georeference(String label, Optional<Crs> crs, Optional<String> obstacle) {
  public static final String UNKNOWN = "UNKNOWN";

  public static Georeference declared(Optional<Crs> crs) {
    return new Georeference(crs.map(Crs::label).orElse(UNKNOWN), crs, Optional.empty());
  }

  public static String ownUnitsWarning(String grid) {
    return "'%s' is not tied to the Earth by a CRS, so positions are taken in its own units."
        .formatted(grid);
  }

  public Georeference hinderedBy(String reason) {
    return new Georeference(label, crs, obstacle.or(() -> Optional.of(reason)));
  }
}
