package dev.weir.grids.tiff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.grids.io.Resource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The files that GDAL and ArcGIS leave beside a TIFF. Only local ones are looked for, since a
/// server may answer a guess with 403.
final class Sidecars {
  static final String TRANSFORM = "geotransform";
  static final String SYSTEM = "srs";

  private static final int LARGEST_NOTES = 64 << 20;
  private static final Pattern NOTE =
      Pattern.compile(
          "<PAMRasterBand"
              + " band=\"(?<band>\\d{1,5})\"|<(?<role>NoDataValue|Scale|Offset|GeoTransform|SRS)\\b[^<>]{0,100}>(?<value>[^<]*)<");

  private Sidecars() {}

  static Optional<Resource> mask(Resource tiff) throws IOException, InterruptedException {
    return find(tiff, ".msk");
  }

  /// What the `.aux.xml` says, under keys such as `scale0`: a role, then the band from 0.
  /// [#TRANSFORM] and [#SYSTEM] are of no band.
  static Map<String, String> notes(Resource tiff) throws IOException, InterruptedException {
    Map<String, String> notes = new HashMap<>();
    Optional<Resource> file = find(tiff, ".aux.xml");
    if (file.isPresent()) {
      int band = -1;
      for (Matcher note = NOTE.matcher(new String(file.get().readAll(LARGEST_NOTES), UTF_8));
          note.find(); ) {
        if (note.group("band") != null) {
          band = Integer.parseInt(note.group("band")) - 1;
        } else {
          String role = note.group("role").toLowerCase(Locale.ROOT);
          notes.put(
              role.equals(TRANSFORM) || role.equals(SYSTEM) ? role : role + band,
              note.group("value"));
        }
      }
    }
    return notes;
  }

  private static Optional<Resource> find(Resource tiff, String suffix)
      throws IOException, InterruptedException {
    if (tiff.localPath().isEmpty()) {
      return Optional.empty();
    }
    Resource file = tiff.sibling(Path.of(tiff.name()).getFileName() + suffix);
    return file.exists() ? Optional.of(file) : Optional.empty();
  }
}
