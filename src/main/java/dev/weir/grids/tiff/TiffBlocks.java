package dev.weir.grids.tiff;

import dev.weir.grids.Cells;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Layout;
import dev.weir.grids.Unpacking;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.codec.Codec;
import dev.weir.grids.codec.Codecs;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Extent;
import dev.weir.grids.io.Resource;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The tiles or strips of an image, as chunks whose bands come first.
final class TiffBlocks implements ChunkSource {
  private static final Map<Long, String> OTHER_COMPRESSIONS =
      Map.of(
          6L,
          "JPEG",
          7L,
          "JPEG",
          32773L,
          "PackBits",
          34712L,
          "JPEG 2000",
          34887L,
          "LERC",
          34925L,
          "LZMA",
          50001L,
          "WebP",
          50002L,
          "JPEG XL");

  private final Resource file;
  private final Directory image;
  private final Layout layout;
  private final List<Unpacking> bands;
  private final Optional<Number> nodata;
  private final List<Codec> stages = new ArrayList<>();
  private final boolean isTiled;
  private final int height;
  private final int width;
  private final int interleaved;

  /// `nodata` is the file's own, which is what an unwritten block holds.
  TiffBlocks(
      Resource file, Directory image, Layout layout, List<Unpacking> bands, Optional<Number> nodata)
      throws IOException, InterruptedException {
    this.file = file;
    this.image = image;
    this.layout = layout;
    this.bands = bands;
    this.nodata = nodata;
    isTiled = image.count(Tag.TILE_WIDTH) > 0;
    height = layout.chunkShape().get(layout.rank() - 2);
    width = layout.chunkShape().get(layout.rank() - 1);
    interleaved = layout.cellsPerChunk() / height / width;
    long compression = image.integer(Tag.COMPRESSION, 1);
    if (compression != 1) {
      predictor(image.integer(Tag.PREDICTOR, 1)).ifPresent(stages::add);
      stages.add(decompressor(compression));
    }
  }

  private Codec decompressor(long compression) {
    return switch ((int) compression) {
      case 5 -> Codecs.LZW;
      case 8, 32946 -> Codecs.ZLIB;
      case 50000 -> Codecs.ZSTD;
      default ->
          throw Tiff.unsupported(
              file,
              OTHER_COMPRESSIONS.getOrDefault(compression, "no. " + compression) + " compression");
    };
  }

  private Optional<Codec> predictor(long number) {
    int size = layout.type().bytes();
    return switch ((int) number) {
      case 1 -> Optional.empty();
      case 2 -> Optional.of(Predictor.horizontal(rowBytes(), interleaved, size, image.order()));
      case 3 -> Optional.of(Predictor.floatingPoint(rowBytes(), interleaved, size, image.order()));
      default -> throw Tiff.unsupported(file, "predictor " + number);
    };
  }

  @Override
  public void decode(int[] chunk, Cells into) throws IOException, InterruptedException {
    int firstBand = chunk.length == 3 ? chunk[0] * interleaved : 0;
    int perBand = height * width;
    List<Extent> extents = extents(chunk);
    if (extents.isEmpty()) {
      for (int band = 0; band < interleaved; band++) {
        bands
            .get(firstBand + band)
            .fill(nodata.orElse(BigDecimal.ZERO), band * perBand, (band + 1) * perBand, into);
      }
      return;
    }
    Buffers buffers = into.buffers();
    // The last strip stops with the image.
    int rows =
        Math.min(height, layout.shape().get(layout.rank() - 2) - chunk[chunk.length - 2] * height);
    ByteBuffer stored = extents.getFirst().read(buffers::next).orElseThrow(file::notFound);
    ByteBuffer bytes =
        Codec.undo(stages, stored, rows * rowBytes(), layout.chunkBytes(), buffers)
            .limit(rows * rowBytes());
    if (interleaved > 1) {
      ByteBuffer whole =
          rows == height
              ? bytes
              : buffers.next(layout.chunkBytes()).put(0, bytes, 0, bytes.limit());
      bytes =
          Codecs.transpose(
                  new int[] {interleaved, perBand}, new int[] {1, 0}, layout.type().bytes())
              .decode(whole, whole.limit(), buffers);
    }
    for (int band = 0; band < interleaved; band++) {
      bands
          .get(firstBand + band)
          .unpack(bytes.order(image.order()), band * perBand, band * perBand + rows * width, into);
    }
  }

  @Override
  public List<Extent> extents(int[] chunk) throws IOException, InterruptedException {
    long index = layout.position(chunk);
    long length = image.integerAt(isTiled ? Tag.TILE_BYTE_COUNTS : Tag.STRIP_BYTE_COUNTS, index);
    Damaged.unless(
        length >= 0 && length <= layout.largestStoredChunk(), "its declared size is absurd");
    return length == 0
        ? List.of()
        : List.of(
            Extent.range(
                file,
                image.integerAt(isTiled ? Tag.TILE_OFFSETS : Tag.STRIP_OFFSETS, index),
                (int) length));
  }

  @Override
  public boolean isRemote() {
    return file.localPath().isEmpty();
  }

  @Override
  public boolean isPacked() {
    return bands.stream().anyMatch(Unpacking::isPacked);
  }

  private int rowBytes() {
    return width * interleaved * layout.type().bytes();
  }
}
