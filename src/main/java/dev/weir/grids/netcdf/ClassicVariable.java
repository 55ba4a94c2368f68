package dev.weir.grids.netcdf;

import dev.weir.grids.Layout;
import dev.weir.grids.cf.StoredArray;
import dev.weir.grids.cf.Variable;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.io.Extent;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// One variable of a NetCDF-3 file.
record ClassicVariable(ClassicFile header, ClassicFile.Entry entry) implements Variable {
  @Override
  public String name() {
    return header.file.name() + "/" + entry.name();
  }

  @Override
  public List<String> dimensions() {
    return entry.dimensions().stream().map(ClassicFile.Dimension::name).toList();
  }

  @Override
  public JsonNode attributes() {
    return entry.attributes();
  }

  @Override
  public JsonNode groupAttributes() {
    return header.attributes;
  }

  @Override
  public Optional<Variable> sibling(String name) {
    return Optional.ofNullable(header.variables.get(name));
  }

  @Override
  public Optional<List<String>> labels() {
    return Optional.empty();
  }

  @Override
  public StoredArray array() {
    if (entry.isText()) {
      throw Refusal.of(CommonCode.UNSUPPORTED, "'%s' holds characters, not numbers.", name());
    }
    long[] shape =
        entry.dimensions().stream()
            .mapToLong(dimension -> dimension.length() == 0 ? header.records : dimension.length())
            .toArray();
    long[] slab = Slabs.shape(shape);
    if (entry.isInRecords()) {
      slab[0] = 1;
    }
    return new Stored(header, entry, Layout.of(name(), shape, slab, entry.type()));
  }

  private record Stored(ClassicFile header, ClassicFile.Entry entry, Layout layout)
      implements StoredArray {
    @Override
    public Optional<ByteBuffer> read(int[] chunk, Buffers buffers)
        throws IOException, InterruptedException {
      return Optional.of(new Slabs(header.file, layout).read(extents(chunk).getFirst(), buffers));
    }

    /// The parts of other variables lie between one record's part and the next.
    @Override
    public List<Extent> extents(int[] chunk) {
      long skipped =
          entry.isInRecords() ? chunk[0] * (header.recordBytes - entry.bytesInRecord()) : 0;
      return List.of(new Slabs(header.file, layout).extent(entry.address() + skipped, chunk));
    }

    @Override
    public Optional<Number> fill() {
      return DefaultFill.of(layout.type());
    }

    @Override
    public FillMeaning fillMeaning() {
      return FillMeaning.UNWRITTEN;
    }

    @Override
    public boolean isRemote() {
      return header.file.localPath().isEmpty();
    }
  }
}
