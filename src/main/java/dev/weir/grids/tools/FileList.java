package dev.weir.grids.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.io.MoreFiles;
import dev.weir.access.Gate;
import dev.weir.access.Location;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The tool that shows the grids and vector files in the readable tree.
public record FileList(Gate gate) {
  private static final int MOST_VISITED = 100_000;
  private static final int SNIFFED_BYTES = 4096;
  private static final Map<String, String> FORMATS =
      Map.of(
          "tif",
          "geotiff",
          "tiff",
          "geotiff",
          "nc",
          "netcdf",
          "nc4",
          "netcdf",
          "geojson",
          "geojson",
          "gpkg",
          "geopackage",
          "shp",
          "shapefile",
          "fgb",
          "flatgeobuf",
          "parquet",
          "parquet",
          "geoparquet",
          "parquet");
  private static final Pattern SHAPEFILE_PART = Pattern.compile("(?i)\\.(shp|shx|dbf|prj|cpg)");
  private static final Pattern STAC = Pattern.compile("\"(stac_version|assets)\"");
  private static final Pattern GEOJSON =
      Pattern.compile("\"(Feature|FeatureCollection|Polygon|MultiPolygon)\"");

  record Request(
      @Doc("A folder in the readable tree. By default, all of it.") Optional<String> folder,
      @Doc("Keep paths that contain this text, in any case.") Optional<String> search,
      @Doc("The most files to show.") @Default("200") @Range(min = 1, max = 10_000) int limit) {}

  @JsonInclude(JsonInclude.Include.NON_ABSENT)
  record Found(String path, String format, Optional<Long> bytes) {}

  record Listing(List<Found> files, boolean truncated) {}

  public Tool tool() {
    return Tool.named("list_files", Toolset.GRIDS)
        .describedAs(
            """
            Lists the grids (Zarr, GeoTIFF, NetCDF, STAC) and polygon files that may be read, by the
            paths that the other tools take. Those nearest the top come first.\
            """)
        .thatOnly(Effect.READS)
        .handling(Request.class, (_, request) -> list(request));
  }

  private Listing list(Request request) throws IOException, InterruptedException {
    Location.Local top = gate.tree();
    Location start = request.folder().map(gate::admit).orElse(top);
    if (!(start instanceof Location.Local first) || !Files.isDirectory(first.real())) {
      throw Refusal.of(
          CommonCode.NOT_FOUND,
          "'%s' is no folder in the readable tree.",
          request.folder().orElse("."));
    }
    String search = request.search().orElse("").toLowerCase(Locale.ROOT);
    List<Found> found = new ArrayList<>();
    Set<Path> entered = new HashSet<>();
    Deque<Path> pending = new ArrayDeque<>(List.of(first.real()));
    for (int visited = 0;
        !pending.isEmpty() && found.size() <= request.limit() && visited < MOST_VISITED;
        visited++) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Path path = pending.remove();
      String shown = top.real().relativize(path).toString();
      try {
        Path real = ((Location.Local) gate.admit(path.toString())).real();
        Optional<String> format = format(path);
        if (format.isPresent() && shown.toLowerCase(Locale.ROOT).contains(search)) {
          found.add(
              new Found(
                  shown.isEmpty() ? "." : shown,
                  format.get(),
                  Files.isDirectory(real) ? Optional.empty() : Optional.of(Files.size(real))));
        } else if (format.isEmpty() && Files.isDirectory(real) && entered.add(real)) {
          try (Stream<Path> entries = Files.list(path)) {
            entries
                .filter(entry -> !entry.getFileName().toString().startsWith("."))
                .limit(MOST_VISITED + 1L)
                .sorted()
                .forEach(pending::add);
          }
        }
      } catch (Refusal | AccessDeniedException | NoSuchFileException _) {
        // What cannot be read is not listed.
      }
    }
    return new Listing(
        found.stream().limit(request.limit()).toList(),
        found.size() > request.limit() || !pending.isEmpty());
  }

  private static Optional<String> format(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return Stream.of("zarr.json", ".zgroup", ".zarray")
          .map(path::resolve)
          .filter(Files::exists)
          .findFirst()
          .map(_ -> "zarr");
    }
    String extension = MoreFiles.getFileExtension(path).toLowerCase(Locale.ROOT);
    if (!extension.equals("json") && !extension.equals("zip")) {
      return Optional.ofNullable(FORMATS.get(extension));
    }
    try (InputStream file = Files.newInputStream(path)) {
      String start = new String(file.readNBytes(SNIFFED_BYTES), UTF_8);
      if (extension.equals("zip")) {
        return SHAPEFILE_PART.matcher(start).find() ? Optional.of("shapefile") : Optional.empty();
      }
      if (STAC.matcher(start).find()
          || start.matches("(?s).*\"type\"\\s*:\\s*\"(Collection|Catalog)\".*")) {
        return Optional.of("stac");
      }
      return GEOJSON.matcher(start).find() ? Optional.of("geojson") : Optional.empty();
    }
  }
}
