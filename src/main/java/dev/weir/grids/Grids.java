package dev.weir.grids;

import dev.weir.engine.Slots;
import dev.weir.engine.Workload;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Resource;
import dev.weir.grids.io.Storage;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Opens grids by their address, and lends the means to work on them.
public final class Grids {
  /// NetCDF's variables are named as if the file were a folder.
  private static final Pattern VARIABLE_IN_FILE =
      Pattern.compile("(.*\\.nc4?)/([^?]+)(\\?.*)?", Pattern.CASE_INSENSITIVE);

  private final Storage storage;
  private final List<Format> formats;
  private final Slots slots;
  private final ChunkPool pool;

  /// The first of `formats` that recognises an address reads it.
  public Grids(Storage storage, List<Format> formats, Slots slots, ChunkPool pool) {
    this.storage = storage;
    this.formats = List.copyOf(formats);
    this.slots = slots;
    this.pool = pool;
  }

  /// Any file or URL, through the gate.
  public Resource file(String address) {
    return storage.open(address);
  }

  /// Waits for a slot. Hold one while opening a grid and while using the [#pool].
  public Slots.Slot slot() throws InterruptedException {
    return slots.take(Workload.QUERY);
  }

  public ChunkPool pool() {
    return pool;
  }

  public Dataset open(GridRequest request) throws IOException, InterruptedException {
    Matcher variable = VARIABLE_IN_FILE.matcher(request.uri().strip());
    if (variable.matches() && !request.mosaic()) {
      Resource file = file(variable.group(1) + Objects.toString(variable.group(3), ""));
      if (file.exists()) {
        return new Dataset.Single(
            open(formats, file, request).grid(Optional.of(variable.group(2))));
      }
    }
    Resource file = file(request.uri());
    if (request.mosaic()
        && formats.stream()
            .filter(format -> format.recognises(file))
            .findFirst()
            .filter(Format::makesMosaics)
            .isEmpty()) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "mosaic joins STAC items, and '%s' is no STAC source.",
              file.name())
          .next("Leave mosaic out.");
    }
    return open(formats, file, request);
  }

  /// Reads a file by the first of `formats` that recognises it.
  public static Dataset open(List<Format> formats, Resource file, GridRequest request)
      throws IOException, InterruptedException {
    for (Format format : formats) {
      if (format.recognises(file)) {
        try {
          return format.open(file, request);
        } catch (Damaged damage) {
          throw damage.in(file.name());
        }
      }
    }
    throw Refusal.of(
            CommonCode.UNSUPPORTED, "'%s' is in no format that can be read as a grid.", file.name())
        .next("Those are Zarr, GeoTIFF (.tif), NetCDF (.nc) and STAC (.json).");
  }

  /// Opens the grid that a request means, and finds the cells that it asks for.
  public Selection select(GridRequest request) throws IOException, InterruptedException {
    Dataset dataset = open(request);
    return dataset instanceof Dataset.Empty(String reason)
        ? Selector.all(NoCells.grid(request.uri(), reason))
        : Selector.select(dataset.grid(request.asset()), request);
  }
}
