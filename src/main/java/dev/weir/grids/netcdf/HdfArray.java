package dev.weir.grids.netcdf;

import com.google.common.base.Suppliers;
import dev.weir.grids.CellType;
import dev.weir.grids.Layout;
import dev.weir.grids.cf.Conventions;
import dev.weir.grids.cf.StoredArray;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.codec.Codec;
import dev.weir.grids.codec.Codecs;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Extent;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import io.jhdf.ObjectHeader;
import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.ChunkOffset;
import io.jhdf.dataset.chunked.ChunkedDatasetBase;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OrderedDataType;
import io.jhdf.object.message.FilterPipelineMessage;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// The chunks of an HDF5 dataset. One that is stored in a single piece is read in slabs.
final class HdfArray implements StoredArray {
  private static final long UNWRITTEN = -1;

  private sealed interface Pieces {
    /// The chunks by their first cell. The list is read when the first of them is needed.
    record Chunked(Supplier<Map<?, ?>> index) implements Pieces {}

    record Contiguous(long address) implements Pieces {}

    /// So small that it is kept among the metadata.
    record Compact(ByteBuffer bytes) implements Pieces {}
  }

  private final Hdf hdf;
  private final Layout layout;
  private final ByteOrder order;
  private final Optional<Number> fill;
  private final List<Codec> filters;
  private final Pieces pieces;
  private final long base;

  /// `grown` is its shape with the unlimited dimensions at their present lengths.
  HdfArray(Hdf hdf, Dataset dataset, String name, long[] grown) {
    this.hdf = hdf;
    // Without a fill value, the end of the last chunk may hold anything.
    long[] shape = dataset.getFillValue() == null ? dataset.getDimensionsAsLong() : grown;
    CellType type = cellType(dataset, name);
    layout =
        Layout.of(
            name,
            shape,
            dataset instanceof ChunkedDatasetBase chunked
                ? Arrays.stream(chunked.getChunkDimensions()).asLongStream().toArray()
                : Slabs.shape(shape),
            type);
    order = ((OrderedDataType) dataset.getDataType()).getByteOrder();
    fill = Optional.ofNullable(dataset.getFillValue()).map(Hdf::json).flatMap(Conventions::number);
    base = hdf.hdf().getUserBlockSize();
    ObjectHeader header =
        ObjectHeader.readObjectHeader(hdf.hdf().getHdfBackingStorage(), dataset.getAddress());
    filters =
        header.getMessagesOfType(FilterPipelineMessage.class).stream()
            .flatMap(message -> message.getFilters().stream())
            .map(filter -> filter(filter.getId(), type, name))
            .toList();
    pieces =
        switch (dataset) {
          case ChunkedDatasetBase chunked ->
              new Pieces.Chunked(Suppliers.memoize(() -> index(chunked)));
          case ContiguousDataset contiguous -> new Pieces.Contiguous(contiguous.getDataAddress());
          default -> new Pieces.Compact(((DatasetBase) dataset).getDataBuffer());
        };
  }

  private static CellType cellType(Dataset dataset, String name) {
    char kind =
        switch (dataset.getDataType()) {
          case FixedPoint integer -> integer.isSigned() ? 'i' : 'u';
          case FloatingPoint _ -> 'f';
          default -> '?';
        };
    return CellType.of(kind, dataset.getDataType().getSize())
        .orElseThrow(
            () ->
                Refusal.of(
                    CommonCode.UNSUPPORTED,
                    "'%s' has the data type %s, which is not supported.",
                    name,
                    dataset.getDataType().getClass().getSimpleName()));
  }

  private static Codec filter(int id, CellType type, String name) {
    return switch (id) {
      case 1 -> Codecs.ZLIB;
      case 2 -> Codecs.shuffle(type.bytes());
      case 3 -> (input, _, _) -> checkFletcher32(input);
      case 32001 -> Codecs.BLOSC;
      case 32015 -> Codecs.ZSTD;
      default ->
          throw Refusal.of(
                  CommonCode.UNSUPPORTED,
                  "'%s' uses the HDF5 filter %s, which is not supported.",
                  name,
                  Map.of(4, "szip", 5, "nbit", 6, "scaleoffset", 307, "bzip2", 32000, "lzf")
                      .getOrDefault(id, "no. " + id))
              .next("Rewrite it with zlib or zstd.");
    };
  }

  private static ByteBuffer checkFletcher32(ByteBuffer input) {
    int end = input.order(ByteOrder.LITTLE_ENDIAN).limit() - Integer.BYTES;
    int low = 0;
    int high = 0;
    for (int at = 0; at < end; at += 2) {
      low =
          (low + ((input.get(at) & 0xff) << 8) + (at + 1 < end ? input.get(at + 1) & 0xff : 0))
              % 0xffff;
      high = (high + low) % 0xffff;
    }
    Damaged.unless(
        input.getChar(end) % 0xffff == low && input.getChar(end + 2) % 0xffff == high,
        "its fletcher32 checksum does not match");
    return input.limit(end);
  }

  /// jHDF offers no public way to learn where a chunk lies, or that it was never written.
  private static Map<?, ?> index(ChunkedDatasetBase dataset) {
    try {
      Method lookup = ChunkedDatasetBase.class.getDeclaredMethod("getChunkLookup");
      lookup.setAccessible(true);
      return (Map<?, ?>) lookup.invoke(dataset);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Optional<ByteBuffer> read(int[] chunk, Buffers buffers)
      throws IOException, InterruptedException {
    int size = layout.chunkBytes();
    if (pieces instanceof Pieces.Compact(ByteBuffer bytes)) {
      Damaged.unless(bytes.remaining() >= size, "it is cut short");
      return Optional.of(buffers.next(size).put(0, bytes, bytes.position(), size).order(order));
    }
    List<Extent> extents = extents(chunk);
    if (extents.isEmpty()) {
      return Optional.empty();
    }
    if (pieces instanceof Pieces.Chunked chunked) {
      ByteBuffer stored = extents.getFirst().read(buffers::next).orElseThrow(hdf.file()::notFound);
      BitSet skipped = find(chunked, chunk).orElseThrow().getFilterMask();
      List<Codec> applied =
          IntStream.range(0, filters.size())
              .filter(each -> !skipped.get(each))
              .mapToObj(filters::get)
              .toList();
      return Optional.of(Codec.undo(applied, stored, size, buffers).order(order));
    }
    return Optional.of(
        new Slabs(hdf.file(), layout).read(extents.getFirst(), buffers).order(order));
  }

  @Override
  public List<Extent> extents(int[] chunk) throws InterruptedException {
    return switch (pieces) {
      case Pieces.Chunked chunked -> find(chunked, chunk).map(this::extent).stream().toList();
      case Pieces.Contiguous(long address) when address != UNWRITTEN ->
          List.of(new Slabs(hdf.file(), layout).extent(base + address, chunk));
      case Pieces.Contiguous _, Pieces.Compact _ -> List.of();
    };
  }

  private Optional<Chunk> find(Pieces.Chunked chunked, int[] chunk) throws InterruptedException {
    long[] corner =
        IntStream.range(0, chunk.length)
            .mapToLong(each -> (long) chunk[each] * layout.chunkShape().get(each))
            .toArray();
    return Optional.ofNullable((Chunk) hdf.reading(chunked.index()).get(new ChunkOffset(corner)))
        .filter(found -> found.getAddress() != UNWRITTEN);
  }

  private Extent extent(Chunk chunk) {
    Damaged.unless(chunk.getSize() <= layout.largestStoredChunk(), "its declared size is absurd");
    return Extent.range(hdf.file(), base + chunk.getAddress(), chunk.getSize());
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public Optional<Number> fill() {
    return fill;
  }

  @Override
  public FillMeaning fillMeaning() {
    boolean isDefault =
        fill.map(Number::doubleValue)
            .equals(DefaultFill.of(layout.type()).map(Number::doubleValue));
    return isDefault ? FillMeaning.UNWRITTEN : FillMeaning.DATA;
  }

  @Override
  public boolean isRemote() {
    return hdf.file().localPath().isEmpty();
  }
}
