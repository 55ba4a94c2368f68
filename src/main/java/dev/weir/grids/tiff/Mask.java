package dev.weir.grids.tiff;

import dev.weir.grids.CellType;
import dev.weir.grids.Cells;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Layout;
import dev.weir.grids.Precision;
import dev.weir.grids.Selection;
import dev.weir.grids.Unpacking;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Extent;
import dev.weir.grids.io.Resource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// An image whose zeros mark the missing cells of another: a mask band, a `.msk` file or an alpha
/// band.
///
/// @param layout that of the mask, in which eight one-bit cells count as one byte
/// @param band which of its bands marks them
record Mask(ChunkSource blocks, Layout layout, int band, boolean isBitmap) {
  /// A mask that is an image of its own.
  static Mask of(Resource file, Directory mask, Layout masked)
      throws IOException, InterruptedException {
    long bits = mask.integer(Tag.BITS_PER_SAMPLE, 1);
    if (mask.integer(Tag.SAMPLES_PER_PIXEL, 1) != 1 || (bits != 1 && bits != Byte.SIZE)) {
      throw Tiff.unsupported(file, "a mask of several bands, or of neither 1 nor 8 bits");
    }
    int height = masked.shape().get(masked.rank() - 2);
    int width = masked.shape().get(masked.rank() - 1);
    Damaged.unless(
        mask.integerAt(Tag.HEIGHT, 0) == height && mask.integerAt(Tag.WIDTH, 0) == width,
        "its mask has another size");
    long perByte = Byte.SIZE / bits;
    long blockWidth = mask.integer(Tag.TILE_WIDTH, width);
    Damaged.unless(
        blockWidth >= width || blockWidth % perByte == 0, "the tiles of its mask split a byte");
    Layout layout =
        Layout.of(
            file.name(),
            new long[] {height, Math.ceilDiv(width, perByte)},
            new long[] {mask.blockHeight(), Math.ceilDiv(blockWidth, perByte)},
            CellType.UINT8);
    layout.requireModestChunks(file.name(), masked);
    return new Mask(stored(file, mask, layout), layout, 0, bits == 1);
  }

  /// The last band, if it is one that GDAL takes for a mask.
  static Optional<Mask> alpha(Resource file, Directory image, Layout layout)
      throws IOException, InterruptedException {
    long bands = image.integer(Tag.SAMPLES_PER_PIXEL, 1);
    double[] extra = image.reals(Tag.EXTRA_SAMPLES);
    boolean isAlpha =
        extra.length > 0 && (extra[extra.length - 1] == 1 || extra[extra.length - 1] == 2);
    return isAlpha
            && (bands == 2 || bands == 4)
            && (layout.type() == CellType.UINT8 || layout.type() == CellType.UINT16)
        ? Optional.of(new Mask(stored(file, image, layout), layout, (int) bands - 1, false))
        : Optional.empty();
  }

  private static TiffBlocks stored(Resource file, Directory image, Layout layout)
      throws IOException, InterruptedException {
    return new TiffBlocks(
        file,
        image,
        layout,
        Collections.nCopies(
            layout.rank() == 3 ? layout.shape().get(0) : 1,
            new Unpacking(layout.type(), List.of(), 1, 0)),
        Optional.empty());
  }

  /// The image with its masked cells missing. An alpha band does not mask itself.
  ChunkSource over(ChunkSource image, Layout masked) {
    return new ChunkSource() {
      @Override
      public void decode(int[] chunk, Cells into) throws IOException, InterruptedException {
        image.decode(chunk, into);
        Cells marks = Cells.forArithmetic(Precision.SMALL_INTEGER, layout.cellsPerChunk());
        Area area = Area.of(masked, chunk, 1);
        for (int[] block : blocksUnder(area)) {
          blocks.decode(block, marks);
          erase(into, area, marks, Area.of(layout, block, cellsPerValue()));
        }
      }

      @Override
      public List<Extent> extents(int[] chunk) throws IOException, InterruptedException {
        Set<Extent> extents = new LinkedHashSet<>(image.extents(chunk));
        for (int[] block : blocksUnder(Area.of(masked, chunk, 1))) {
          extents.addAll(blocks.extents(block));
        }
        return List.copyOf(extents);
      }

      @Override
      public boolean isRemote() {
        return image.isRemote();
      }

      @Override
      public boolean isPacked() {
        return image.isPacked();
      }
    };
  }

  /// The cells of one block, which may reach past the image.
  private record Area(int firstBand, int bands, int top, int height, int left, int width) {
    static Area of(Layout layout, int[] block, int cellsPerValue) {
      int rank = layout.rank();
      int bands = rank == 3 ? layout.chunkShape().get(0) : 1;
      int height = layout.chunkShape().get(rank - 2);
      int width = layout.chunkShape().get(rank - 1) * cellsPerValue;
      return new Area(
          rank == 3 ? block[0] * bands : 0,
          bands,
          block[rank - 2] * height,
          height,
          block[rank - 1] * width,
          width);
    }

    long index(int band, int row, int column) {
      return ((long) (band - firstBand) * height + row - top) * width + column - left;
    }
  }

  private int cellsPerValue() {
    return isBitmap ? Byte.SIZE : 1;
  }

  private List<int[]> blocksUnder(Area area) {
    int rank = layout.rank();
    List<int[]> along = new ArrayList<>();
    if (rank == 3) {
      along.add(blocksAlong(0, band, band));
    }
    along.add(blocksAlong(rank - 2, area.top(), area.top() + area.height() - 1));
    along.add(
        blocksAlong(
            rank - 1,
            area.left() / cellsPerValue(),
            (area.left() + area.width() - 1) / cellsPerValue()));
    return Selection.product(along);
  }

  private int[] blocksAlong(int dimension, int first, int last) {
    int size = layout.chunkShape().get(dimension);
    return IntStream.range(first / size, Math.min(last / size + 1, layout.chunksAlong(dimension)))
        .toArray();
  }

  private void erase(Cells cells, Area area, Cells marks, Area marked) {
    int bottom = Math.min(area.top() + area.height(), marked.top() + marked.height());
    int right = Math.min(area.left() + area.width(), marked.left() + marked.width());
    for (int each = area.firstBand(); each < area.firstBand() + area.bands(); each++) {
      if (layout.rank() == 3 && each == band) {
        continue;
      }
      for (int row = Math.max(area.top(), marked.top()); row < bottom; row++) {
        for (int column = Math.max(area.left(), marked.left()); column < right; column++) {
          if (isZero(marks, marked.index(band, row, column))) {
            cells.set((int) area.index(each, row, column), Double.NaN);
          }
        }
      }
    }
  }

  private boolean isZero(Cells marks, long index) {
    return isBitmap
        ? ((int) marks.get((int) (index / Byte.SIZE)) & (0x80 >> (index % Byte.SIZE))) == 0
        : marks.get((int) index) == 0;
  }
}
