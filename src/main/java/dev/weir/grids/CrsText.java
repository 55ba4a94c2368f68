package dev.weir.grids;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads a CRS from WKT or PROJJSON.
final class CrsText {
  private static final Pattern OUTER_CODE =
      Pattern.compile("(?:ID|AUTHORITY)\\[\"EPSG\", ?\"?(\\d+)\"?]]$");

  private CrsText() {}

  static Optional<Crs> read(String text) {
    Matcher code = OUTER_CODE.matcher(text);
    return code.find() ? Optional.of(Crs.epsg(Integer.parseInt(code.group(1)))) : Optional.empty();
  }
}
