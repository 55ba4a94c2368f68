package dev.weir.grids;

import static java.util.stream.Collectors.joining;

import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.FileCode;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// An array of values with its axes, whatever format holds it. It holds nothing open.
///
/// @param name how to speak of it to the caller
/// @param missing the stored values that mean "no data", beside NaN
public record Grid(
    String name,
    Layout layout,
    List<Axis> axes,
    Georeference georeference,
    Precision precision,
    Optional<String> units,
    List<Number> missing,
    List<String> warnings,
    ChunkSource source) {

  public int rank() {
    return layout.rank();
  }

  public int chunkSize(int dimension) {
    return layout.chunkShape().get(dimension);
  }

  public int chunkStride(int dimension) {
    return layout.chunkStride(dimension);
  }

  public int cellsPerChunk() {
    return layout.cellsPerChunk();
  }

  public int chunkBytes() {
    return layout.chunkBytes();
  }

  public OptionalInt dimension(Axis.Role role) {
    return IntStream.range(0, rank()).filter(each -> axes.get(each).role() == role).findFirst();
  }

  public OptionalInt timeDimension() {
    return dimension(Axis.Role.TIME);
  }

  /// Where the cells lie. A grid that cannot answer spatial questions is refused.
  public Plane plane() {
    if (georeference.obstacle().isPresent()) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "'%s' %s, so it cannot answer spatial questions.",
              name,
              georeference.obstacle().get())
          .next("Read it without bbox, or reproject it onto a plain grid.");
    }
    OptionalInt x = dimension(Axis.Role.X);
    OptionalInt y = dimension(Axis.Role.Y);
    if (x.isEmpty() || y.isEmpty()) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "'%s' has no x and y axes among its dimensions (%s).",
              name,
              dimensionNames())
          .next("Name them lon and lat, or x and y, or give them CF's axis attribute.");
    }
    if (axes.get(x.getAsInt()).size() == 0 || axes.get(y.getAsInt()).size() == 0) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED, "'%s' has no cells, as its x or y axis is empty.", name)
          .next("Check that the file was written whole.");
    }
    return new Plane(
        x.getAsInt(),
        y.getAsInt(),
        axes.get(x.getAsInt()),
        axes.get(y.getAsInt()),
        georeference.crs());
  }

  public String dimensionNames() {
    return axes.stream().map(Axis::name).collect(joining(", "));
  }

  /// Room for one chunk, to be used again for the next.
  public Cells newCells() {
    return Cells.forArithmetic(precision, cellsPerChunk());
  }

  /// Room for one chunk whose integers must all stay exact.
  public Cells newExactCells() {
    return Cells.exact(precision, cellsPerChunk());
  }

  public Grid withWarning(String warning) {
    return new Grid(
        name,
        layout,
        axes,
        georeference,
        precision,
        units,
        missing,
        Stream.concat(warnings.stream(), Stream.of(warning)).toList(),
        source);
  }

  /// Fills `into` with the chunk at this index among the chunks: its whole shape, last dimension
  /// fastest. Cells past the grid's edge may hold anything. Many threads may call this at once.
  public void decode(int[] chunk, Cells into) throws IOException, InterruptedException {
    decode(name, source, chunk, into);
  }

  /// Decodes from any source, and names the file and the chunk if that fails.
  public static void decode(String name, ChunkSource source, int[] chunk, Cells into)
      throws IOException, InterruptedException {
    try {
      source.decode(chunk, into);
    } catch (Damaged damage) {
      throw Refusal.of(
          FileCode.CORRUPT_FILE,
          "Chunk %s of '%s' is damaged: %s.",
          Arrays.toString(chunk),
          name,
          damage.getMessage());
    } catch (Refusal refusal) {
      throw refusal.code() instanceof FileCode && !refusal.getMessage().startsWith("Chunk ")
          ? Refusal.of(
              refusal.code(),
              "Chunk %s of '%s' cannot be read. %s",
              Arrays.toString(chunk),
              name,
              refusal.getMessage())
          : refusal;
    }
  }
}
