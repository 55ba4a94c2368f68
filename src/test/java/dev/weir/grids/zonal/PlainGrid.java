package dev.weir.grids.zonal;

import static java.util.stream.Collectors.joining;

import dev.weir.grids.Selection;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/// Writes a grid of doubles as an uncompressed Zarr 2 group, whose one variable is `v`.
final class PlainGrid {
  /// A dimension, with the attributes of its coordinate variable as JSON members.
  @SuppressWarnings("ArrayRecordComponent") // Dimensions are never compared.
  record Dimension(String name, double[] centres, int chunk, String attributes) {
    Dimension(String name, double[] centres, int chunk) {
      this(name, centres, chunk, "");
    }
  }

  private PlainGrid() {}

  static double[] centres(double first, double step, int count) {
    return IntStream.range(0, count).mapToDouble(index -> first + index * step).toArray();
  }

  /// Cells of one degree from (0, 0), in chunks of two by two. The text has the northern row first,
  /// and `-` for a missing cell.
  static Path ofUnitCells(Path store, String text) throws IOException {
    List<String[]> rows = text.lines().map(line -> line.strip().split(" +", -1)).toList();
    return write(
        store,
        List.of(
            new Dimension("lat", centres(rows.size() - 0.5, -1, rows.size()), 2),
            new Dimension("lon", centres(0.5, 1, rows.getFirst().length), 2)),
        at ->
            rows.get(at[0])[at[1]].equals("-")
                ? Double.NaN
                : Double.parseDouble(rows.get(at[0])[at[1]]));
  }

  /// Returns the address of the variable.
  static Path write(Path store, List<Dimension> dimensions, ToDoubleFunction<int[]> value)
      throws IOException {
    Files.writeString(Files.createDirectories(store).resolve(".zgroup"), "{\"zarr_format\": 2}");
    for (Dimension dimension : dimensions) {
      array(
          store.resolve(dimension.name()),
          List.of(new Dimension(dimension.name(), dimension.centres(), dimension.centres().length)),
          dimension.attributes(),
          at -> dimension.centres()[at[0]]);
    }
    array(store.resolve("v"), dimensions, "", value);
    return store.resolve("v");
  }

  private static void array(
      Path folder, List<Dimension> dimensions, String attributes, ToDoubleFunction<int[]> value)
      throws IOException {
    Files.createDirectories(folder);
    Files.writeString(
        folder.resolve(".zarray"),
        Agent.json(
                "{zarr_format: 2, shape: %s, chunks: %s, dtype: '<f8', compressor: null, filters:"
                    + " null, fill_value: 'NaN', order: 'C'}",
                dimensions.stream().map(each -> each.centres().length).toList(),
                dimensions.stream().map(Dimension::chunk).toList())
            .toString());
    Files.writeString(
        folder.resolve(".zattrs"),
        Agent.json(
                "{_ARRAY_DIMENSIONS: %s" + (attributes.isEmpty() ? "" : ", " + attributes) + "}",
                dimensions.stream().map(Dimension::name).toList())
            .toString());
    List<int[]> inChunk = indices(dimensions.stream().map(Dimension::chunk).toList());
    for (int[] chunk :
        indices(
            dimensions.stream()
                .map(each -> Math.ceilDiv(each.centres().length, each.chunk()))
                .toList())) {
      ByteBuffer bytes =
          ByteBuffer.allocate(inChunk.size() * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      for (int[] cell : inChunk) {
        int[] at =
            IntStream.range(0, cell.length)
                .map(axis -> chunk[axis] * dimensions.get(axis).chunk() + cell[axis])
                .toArray();
        boolean isOnGrid =
            IntStream.range(0, at.length)
                .allMatch(axis -> at[axis] < dimensions.get(axis).centres().length);
        // Padding that would show in any answer that took it in.
        bytes.putDouble(isOnGrid ? value.applyAsDouble(at) : 1e12);
      }
      Files.write(
          folder.resolve(Arrays.stream(chunk).mapToObj(Integer::toString).collect(joining("."))),
          bytes.array());
    }
  }

  private static List<int[]> indices(List<Integer> sizes) {
    return Selection.product(
        sizes.stream().map(size -> IntStream.range(0, size).toArray()).toList());
  }
}
