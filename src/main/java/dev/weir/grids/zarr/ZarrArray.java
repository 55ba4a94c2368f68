package dev.weir.grids.zarr;

import dev.weir.grids.CellType;
import dev.weir.grids.Layout;
import dev.weir.grids.Unpacking;
import dev.weir.grids.cf.Conventions;
import dev.weir.grids.cf.StoredArray;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Extent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// The chunks of a numeric Zarr array, each in a file of its own or in a shard.
record ZarrArray(
    Node node, Layout layout, ZarrCodecs codecs, Optional<Number> fill, Optional<Shards> shards)
    implements StoredArray {
  private static final Pattern NUMPY_TYPE = Pattern.compile("[<>|=]?([biuf])([1248])");
  private static final Pattern NUMPY_TIME = Pattern.compile("[<>]M8\\[(D|h|m|s|ms|us|ns)]");
  private static final Pattern NAMED_TYPE = Pattern.compile("(int|uint|float)(8|16|32|64)");

  /// Any other member of `zarr.json` may change what the chunks mean, unless it says that it does
  /// not.
  private static final Set<String> MEMBERS =
      Set.of(
          "zarr_format",
          "node_type",
          "shape",
          "data_type",
          "chunk_grid",
          "chunk_key_encoding",
          "fill_value",
          "codecs",
          "attributes",
          "storage_transformers",
          "dimension_names");

  static ZarrArray of(Node node) {
    JsonNode metadata = node.metadata();
    requireKnownChoices(node);
    long[] shape = node.sizes(metadata.path("shape"));
    CellType type = timeUnits(node).isPresent() ? CellType.INT64 : cellType(node, typeName(node));
    Optional<Number> fill = fill(metadata.path("fill_value"), type);
    if (!node.isVersion3()) {
      Layout layout = Layout.of(node.name(), shape, node.sizes(metadata.path("chunks")), type);
      return new ZarrArray(node, layout, ZarrCodecs.version2(node, layout), fill, Optional.empty());
    }
    requirePlainStorage(node);
    long[] outer = node.sizes(metadata.at("/chunk_grid/configuration/chunk_shape"));
    JsonNode codecs = metadata.path("codecs");
    boolean isSharded =
        codecs.size() == 1 && ZarrCodecs.name(codecs.path(0)).equals("sharding_indexed");
    JsonNode sharding = codecs.path(0).path("configuration");
    Layout layout =
        Layout.of(
            node.name(), shape, isSharded ? node.sizes(sharding.path("chunk_shape")) : outer, type);
    return new ZarrArray(
        node,
        layout,
        ZarrCodecs.version3(
            node,
            isSharded ? sharding.path("codecs") : codecs,
            layout.chunkShape().toArray(),
            type.bytes()),
        fill,
        isSharded ? Optional.of(new Shards(node, layout, outer, sharding)) : Optional.empty());
  }

  /// To take an unknown choice for the default would find no chunks, or misread them.
  private static void requireKnownChoices(Node node) {
    node.requireOneOf(
        "zarr_format", node.metadata().path("zarr_format"), node.isVersion3() ? "3" : "2");
    node.requireOneOf("order", node.metadata().path("order"), "C", "F");
    node.requireOneOf("separator", node.metadata().path("dimension_separator"), ".", "/");
    node.requireOneOf(
        "separator", node.metadata().at("/chunk_key_encoding/configuration/separator"), ".", "/");
  }

  private static void requirePlainStorage(Node node) {
    JsonNode metadata = node.metadata();
    String grid = ZarrCodecs.name(metadata.path("chunk_grid"));
    String keys = ZarrCodecs.name(metadata.path("chunk_key_encoding"));
    if (!grid.equals("regular")) {
      throw node.unsupported("the chunk grid '" + grid + "'");
    }
    if (!keys.matches("default|v2")) {
      throw node.unsupported("the chunk key encoding '" + keys + "'");
    }
    metadata.forEachEntry(
        (name, value) -> {
          if (!MEMBERS.contains(name)
              && value.path("must_understand").asBoolean(true)
              && !(value.isArray() && value.isEmpty())) {
            throw node.unsupported("the extension '" + name + "'");
          }
        });
    if (!metadata.path("storage_transformers").isEmpty()) {
      throw node.unsupported(
          "the storage transformer '"
              + ZarrCodecs.name(metadata.path("storage_transformers").path(0))
              + "'");
    }
  }

  static String typeName(Node node) {
    return ZarrCodecs.name(node.metadata().path(node.isVersion3() ? "data_type" : "dtype"));
  }

  static CellType cellType(Node node, String name) {
    Matcher numpy = NUMPY_TYPE.matcher(name.equals("bool") ? "b1" : name);
    Matcher named = NAMED_TYPE.matcher(name);
    Optional<CellType> type = Optional.empty();
    if (numpy.matches()) {
      type = CellType.of(numpy.group(1).charAt(0), Integer.parseInt(numpy.group(2)));
    } else if (named.matches()) {
      type = CellType.of(name.charAt(0), Integer.parseInt(named.group(2)) / 8);
    }
    return type.orElseThrow(() -> node.unsupported("the data type '" + name + "'"));
  }

  /// NumPy's `datetime64`, in CF's words.
  static Optional<String> timeUnits(Node node) {
    JsonNode settings = node.metadata().at("/data_type/configuration");
    boolean isNamed =
        typeName(node).equals("numpy.datetime64") && settings.path("scale_factor").asInt(1) == 1;
    Matcher time =
        NUMPY_TIME.matcher(
            isNamed ? "<M8[" + settings.path("unit").asString("") + "]" : typeName(node));
    return time.matches()
        ? Optional.of(time.group(1).replaceFirst("^m$", "min") + " since 1970-01-01")
        : Optional.empty();
  }

  private static Optional<Number> fill(JsonNode value, CellType type) {
    if (value.isNull() || value.isMissingNode() || value.asString("").equals("NaT")) {
      return Optional.empty();
    }
    if (type.isFloatingPoint() && value.asString("").matches("0x\\p{XDigit}{1,16}")) {
      long bits = Long.parseUnsignedLong(value.asString().substring(2), 16);
      return Unpacking.number(
          Double.toString(
              type == CellType.FLOAT32
                  ? Float.intBitsToFloat((int) bits)
                  : Double.longBitsToDouble(bits)));
    }
    return Optional.of(
        Conventions.number(value).orElseThrow(() -> new Damaged("its fill_value is not a number")));
  }

  @Override
  public FillMeaning fillMeaning() {
    return node.isVersion3()
        ? FillMeaning.MISSING_UNLESS_ZERO
        : FillMeaning.MISSING_UNLESS_ZERO_DISPUTED;
  }

  @Override
  public Optional<ByteBuffer> read(int[] chunk, Buffers buffers)
      throws IOException, InterruptedException {
    List<Extent> extents = extents(chunk);
    if (extents.isEmpty()) {
      return Optional.empty();
    }
    return extents
        .getFirst()
        .read(buffers::next)
        .map(stored -> codecs.undo(stored, layout.chunkBytes(), buffers));
  }

  @Override
  public List<Extent> extents(int[] chunk) throws IOException, InterruptedException {
    return shards.isPresent()
        ? shards.get().locate(chunk).stream().toList()
        : List.of(Extent.whole(node.file(chunk), layout.largestStoredChunk()));
  }

  @Override
  public boolean isRemote() {
    return node.folder().localPath().isEmpty();
  }
}
