package dev.weir.grids;

import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Writes an uncompressed Zarr array in which each cell holds `row * width + column`.
public record CountingZarr(
    int height, int width, int chunk, String crs, double west, double north, double step) {
  public void write(Path folder) throws IOException {
    metadata(folder, chunk, "['bytes']");
    for (int down = 0; down * chunk < height; down++) {
      for (int across = 0; across * chunk < width; across++) {
        Files.write(folder.resolve("c." + down + "." + across), cells(down, across));
      }
    }
  }

  /// As one shard of a square grid, with its index at the end.
  void writeSharded(Path folder) throws IOException {
    metadata(
        folder,
        width,
        "[{name: 'sharding_indexed', configuration: {chunk_shape: [%d, %d], codecs: ['bytes'], index_codecs: ['bytes']}}]"
            .formatted(chunk, chunk));
    int along = width / chunk;
    ByteBuffer shard =
        ByteBuffer.allocate(along * along * (chunkBytes() + 16)).order(ByteOrder.LITTLE_ENDIAN);
    IntStream.range(0, along * along).forEach(each -> shard.put(cells(each / along, each % along)));
    LongStream.range(0, (long) along * along)
        .forEach(each -> shard.putLong(each * chunkBytes()).putLong(chunkBytes()));
    Files.write(folder.resolve("c.0.0"), shard.array());
  }

  int chunkBytes() {
    return Integer.BYTES * chunk * chunk;
  }

  public void metadata(Path folder, int outer, String codecs) throws IOException {
    String template =
        """
        {zarr_format: 3, node_type: 'array', shape: [%s, %s], data_type: 'int32', fill_value: -1, dimension_names: ['y', 'x'],
         chunk_grid: {name: 'regular', configuration: {chunk_shape: [%s, %s]}},
         chunk_key_encoding: {name: 'default', configuration: {separator: '.'}},
         attributes: {'proj:code': %s, 'spatial:transform': [%s, 0, %s, 0, %s, %s]}, codecs: %s}\
        """;
    Files.writeString(
        Files.createDirectories(folder).resolve("zarr.json"),
        Agent.json(
                template,
                height,
                width,
                outer,
                outer,
                crs,
                step,
                west,
                -step,
                north,
                Agent.json(codecs))
            .toString());
  }

  private byte[] cells(int down, int across) {
    ByteBuffer cells = ByteBuffer.allocate(chunkBytes()).order(ByteOrder.LITTLE_ENDIAN);
    IntStream.range(0, chunk * chunk)
        .forEach(
            cell ->
                cells.putInt(
                    (down * chunk + cell / chunk) * width + across * chunk + cell % chunk));
    return cells.array();
  }
}
