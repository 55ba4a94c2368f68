package dev.weir.grids.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Folders;
import dev.weir.config.TempFolder;
import dev.weir.engine.Engine;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Slots;
import dev.weir.engine.Workload;
import dev.weir.grids.Grids;
import dev.weir.grids.io.FileCode;
import dev.weir.grids.io.Resource;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/// Reads the features of a vector file, by its extension. Each method takes a slot of its own.
public final class Vectors {
  private static final long LARGEST_COPY = 4L << 30;

  private static final int BUFFER = 1 << 16;

  @FunctionalInterface
  private interface Reader {
    Features read(Intake intake) throws IOException, InterruptedException;
  }

  private final Grids grids;
  private final Engine engine;
  private final TempFolder temp;

  public Vectors(Grids grids, Engine engine, TempFolder temp) {
    this.grids = grids;
    this.engine = engine;
    this.temp = temp;
  }

  /// GeoJSON that came as text, which messages call `source`.
  public Features inline(String source, String geoJson) throws IOException, InterruptedException {
    return inSlot(
        source, intake -> GeoJson.read(new ByteArrayInputStream(geoJson.getBytes(UTF_8)), intake));
  }

  /// `layer` chooses among the layers of a GeoPackage, or the Shapefiles of a zip.
  public Features read(Call call, String address, Optional<String> layer)
      throws IOException, InterruptedException {
    Resource file = grids.file(address);
    if (!file.exists()) {
      throw file.notFound();
    }
    requireNoLayer(layer.filter(_ -> !file.hasExtension(".gpkg", ".zip")));
    String source = "'" + file.name() + "'";
    Path shelf = Files.createDirectories(temp.path().resolve("vectors"));
    Path folder = Files.createTempDirectory(shelf, "");
    try {
      if (file.hasExtension(".parquet", ".geoparquet")) {
        try (Session session =
            engine.open(Call.by(call.caller()), Sandbox.of(shelf), Workload.QUERY)) {
          return guarded(
              source,
              intake ->
                  GeoParquet.read(
                      session, grids.pool(), copy(file, folder, "layer.parquet"), intake));
        }
      }
      return inSlot(source, reader(file, address, layer, folder));
    } finally {
      Folders.delete(folder);
    }
  }

  /// For sources that have no layers.
  public static void requireNoLayer(Optional<String> layer) {
    if (layer.isPresent()) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT, "Argument 'layer' is only for a GeoPackage or a zip.")
          .next("Leave it out.");
    }
  }

  private Reader reader(Resource file, String address, Optional<String> layer, Path folder) {
    if (file.hasExtension(".geojson", ".json", ".geojsonl", ".ndjson")) {
      return intake -> {
        try (InputStream in = open(file, folder)) {
          return GeoJson.read(in, intake);
        }
      };
    }
    if (file.hasExtension(".fgb")) {
      return intake -> {
        try (InputStream in = open(file, folder)) {
          return FlatGeobuf.read(in, intake);
        }
      };
    }
    if (file.hasExtension(".shp")) {
      ShapefileParts parts =
          extension ->
              extension.equals("shp")
                  ? Optional.of(open(file, folder))
                  : beside(address, extension, folder);
      return parts::read;
    }
    if (file.hasExtension(".zip")) {
      return intake -> ShapefileParts.readZipped(onDisk(file, folder), layer, intake);
    }
    if (file.hasExtension(".gpkg")) {
      return intake -> {
        // While an editor has the file open, its latest changes are in the log beside it.
        Resource log = grids.file(withExtension(address, "$1-wal"));
        if (file.localPath().isPresent() && log.exists()) {
          copy(log, folder, "layer.gpkg-wal");
        }
        return GeoPackage.read(copy(file, folder, "layer.gpkg"), layer, intake);
      };
    }
    throw Refusal.of(
            CommonCode.UNSUPPORTED,
            "'%s' is in no format that can be read as features.",
            file.name())
        .next(
            "Those are GeoJSON (.geojson, .json), GeoPackage (.gpkg), Shapefile (.shp, .zip),"
                + " FlatGeobuf (.fgb) and GeoParquet (.parquet).");
  }

  private Optional<InputStream> beside(String address, String extension, Path folder)
      throws IOException, InterruptedException {
    for (String spelling : List.of(extension, extension.toUpperCase(Locale.ROOT))) {
      Resource file = grids.file(withExtension(address, spelling));
      if (file.exists()) {
        return Optional.of(open(file, folder));
      }
    }
    return Optional.empty();
  }

  /// Keeps a URL's query.
  private static String withExtension(String address, String replacement) {
    return address.strip().replaceFirst("(?i)(?<=\\.)(shp|gpkg)(?=$|\\?)", replacement);
  }

  private static InputStream open(Resource file, Path folder)
      throws IOException, InterruptedException {
    return new BufferedInputStream(Files.newInputStream(onDisk(file, folder)), BUFFER);
  }

  private static Path onDisk(Resource file, Path folder) throws IOException, InterruptedException {
    Optional<Path> local = file.localPath();
    return local.isPresent()
        ? local.orElseThrow()
        : copy(file, folder, UUID.randomUUID().toString());
  }

  @CanIgnoreReturnValue
  private static Path copy(Resource file, Path folder, String name)
      throws IOException, InterruptedException {
    Path target = folder.resolve(name);
    Optional<Path> local = file.localPath();
    if (local.isPresent() && file.size() <= LARGEST_COPY) {
      Files.copy(local.orElseThrow(), target);
    } else {
      file.copyTo(target, LARGEST_COPY);
    }
    return target;
  }

  private Features inSlot(String source, Reader reader) throws IOException, InterruptedException {
    try (Slots.Slot _ = grids.slot()) {
      return guarded(source, reader);
    }
  }

  /// The binary readers follow a file's offsets and lengths through buffers that check their
  /// bounds.
  private static Features guarded(String source, Reader reader)
      throws IOException, InterruptedException {
    try {
      return reader.read(new Intake(source));
    } catch (Malformed e) {
      throw e.in(source);
    } catch (EOFException _) {
      throw new Malformed("it ends too early").in(source);
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException
        | ArithmeticException
        | NegativeArraySizeException _) {
      throw new Malformed("an offset or a length in it is wrong").in(source);
    } catch (AccessDeniedException _) {
      throw Refusal.of(FileCode.READ_FAILED, "The server has no permission to read %s.", source);
    } catch (ClosedByInterruptException _) {
      throw new InterruptedException();
    }
  }
}
