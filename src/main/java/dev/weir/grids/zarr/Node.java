package dev.weir.grids.zarr;

import dev.weir.grids.cf.StoredArray;
import dev.weir.grids.cf.Variable;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.FileCode;
import dev.weir.grids.io.JsonFiles;
import dev.weir.grids.io.Resource;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// An array or a group, of either version.
///
/// Consolidated metadata can be stale, so it serves only to list a remote group.
///
/// @param metadata its `zarr.json`, `.zarray` or `.zgroup`
record Node(Resource folder, boolean isVersion3, JsonNode metadata, JsonNode attributes)
    implements Variable {
  private static final String V3 = "zarr.json";

  static Optional<Node> open(Resource folder) throws IOException, InterruptedException {
    Optional<Node> node;
    try {
      node = version3(folder);
    } catch (Refusal refusal) {
      // A bucket that may not be listed says "forbidden" of every key that it lacks.
      if (refusal.code() != FileCode.READ_FAILED) {
        throw refusal;
      }
      return Optional.of(version2(folder).orElseThrow(() -> refusal));
    }
    return node.isPresent() ? node : version2(folder);
  }

  private static Optional<Node> version3(Resource folder) throws IOException, InterruptedException {
    return new JsonFiles().read(folder.child(V3)).map(metadata -> version3(folder, metadata));
  }

  private static Node version3(Resource folder, JsonNode metadata) {
    return new Node(folder, true, metadata, metadata.path("attributes"));
  }

  private static Optional<Node> version2(Resource folder) throws IOException, InterruptedException {
    Optional<JsonNode> metadata = new JsonFiles().read(folder.child(".zarray"));
    if (metadata.isEmpty()) {
      metadata = new JsonFiles().read(folder.child(".zgroup"));
    }
    return metadata.isEmpty()
        ? Optional.empty()
        : Optional.of(new Node(folder, false, metadata.get(), version2Attributes(folder)));
  }

  private static JsonNode version2Attributes(Resource folder)
      throws IOException, InterruptedException {
    return new JsonFiles().read(folder.child(".zattrs")).orElseGet(Json::object);
  }

  boolean isArray() {
    return metadata.has("shape");
  }

  Optional<Node> child(String path) throws IOException, InterruptedException {
    return within(folder, path);
  }

  Optional<Variable> array(String path) throws IOException, InterruptedException {
    return child(path).filter(Node::isArray).map(Variable.class::cast);
  }

  /// The arrays below this group, by their paths.
  Map<String, Variable> consolidated() throws IOException, InterruptedException {
    Map<String, Variable> arrays = new TreeMap<>();
    JsonNode entries =
        isVersion3
            ? metadata.at("/consolidated_metadata/metadata")
            : new JsonFiles()
                .read(folder.child(".zmetadata"))
                .orElseGet(Json::object)
                .path("metadata");
    entries.forEachEntry(
        (key, entry) -> {
          String path = key.replaceFirst("/\\.zarray$", "");
          if (entry.has("shape")) {
            arrays.put(
                path,
                isVersion3
                    ? version3(folder.child(path), entry)
                    : new Node(folder.child(path), false, entry, entries.path(path + "/.zattrs")));
          }
        });
    return arrays;
  }

  @Override
  public String name() {
    return folder.name();
  }

  @Override
  public List<String> dimensions() {
    JsonNode names =
        metadata.path("dimension_names").isArray()
            ? metadata.path("dimension_names")
            : attributes.path("_ARRAY_DIMENSIONS");
    return IntStream.range(0, metadata.path("shape").size())
        .mapToObj(
            index -> names.path(index).isString() ? names.path(index).asString() : "dim_" + index)
        .toList();
  }

  @Override
  public String text(String attribute) {
    return attribute.equals("units")
        ? ZarrArray.timeUnits(this).orElseGet(() -> Variable.super.text(attribute))
        : Variable.super.text(attribute);
  }

  @Override
  public JsonNode groupAttributes() throws IOException, InterruptedException {
    Optional<Resource> group = group();
    if (group.isEmpty()) {
      return Json.object();
    }
    return isVersion3
        ? version3(group.get()).map(Node::attributes).orElseGet(Json::object)
        : version2Attributes(group.get());
  }

  @Override
  public Optional<Variable> sibling(String name) throws IOException, InterruptedException {
    Optional<Resource> group = group();
    return group.isEmpty() || name.isEmpty()
        ? Optional.empty()
        : within(group.get(), name).filter(Node::isArray).map(Variable.class::cast);
  }

  @Override
  public StoredArray array() {
    return ZarrArray.of(this);
  }

  @Override
  public Optional<List<String>> labels() throws IOException, InterruptedException {
    return ZarrLabels.read(this);
  }

  /// What lies beside a store is no part of it.
  private Optional<Resource> group() {
    return folder.hasExtension(".zarr") ? Optional.empty() : folder.parent();
  }

  private Optional<Node> within(Resource group, String path)
      throws IOException, InterruptedException {
    return isVersion3 ? version3(group.child(path)) : version2(group.child(path));
  }

  long[] sizes(JsonNode list) {
    Damaged.unless(
        list.isArray() && list.valueStream().allMatch(JsonNode::canConvertToLong),
        "its shape or chunk shape is not a list of whole numbers");
    return list.valueStream().mapToLong(JsonNode::asLong).toArray();
  }

  /// The file that holds a chunk, or a shard.
  Resource file(int[] index) {
    JsonNode encoding = metadata.path("chunk_key_encoding");
    boolean isPrefixed = isVersion3 && !ZarrCodecs.name(encoding).equals("v2");
    JsonNode given =
        isVersion3 ? encoding.at("/configuration/separator") : metadata.path("dimension_separator");
    String separator = (given.isString() ? given.asString().equals("/") : isPrefixed) ? "/" : ".";
    StringJoiner key = new StringJoiner(separator).setEmptyValue("0");
    if (isPrefixed) {
      key.add("c");
    }
    Arrays.stream(index).forEach(each -> key.add(Integer.toString(each)));
    return folder.child(key.toString());
  }

  /// A setting that is left out has its default.
  void requireOneOf(String what, JsonNode setting, String... known) {
    if (!setting.isMissingNode()
        && !setting.isNull()
        && !List.of(known).contains(setting.asString(""))) {
      throw unsupported("the " + what + " " + setting);
    }
  }

  Refusal unsupported(String what) {
    return Refusal.of(
        CommonCode.UNSUPPORTED, "'%s' uses %s, which is not supported.", name(), what);
  }
}
