package dev.weir.grids.netcdf;

import com.google.common.base.Throwables;
import dev.weir.grids.cf.Variable;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Blocks;
import dev.weir.grids.io.Resource;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// An HDF5 file, seen as NetCDF's variables. Links are not followed, since one may name another
/// file, which the gate would not see.
final class Hdf {
  private static final int DEEPEST_GROUP = 8;
  private static final int LARGEST_ATTRIBUTE = 1 << 20;
  private static final String DIMENSION_LIST = "DIMENSION_LIST";
  private static final String BARE_DIMENSION =
      "This is a netCDF dimension but not a netCDF variable";

  private final Resource file;
  private final HdfFile hdf;
  private final Map<String, Variable> variables = new TreeMap<>();

  Hdf(Resource file, Blocks blocks) throws InterruptedException {
    this.file = file;
    hdf = reading(() -> new HdfFile(new BlockChannel(blocks), URI.create("file:/grid.nc")));
    variables.putAll(reading(this::readVariables));
  }

  Resource file() {
    return file;
  }

  HdfFile hdf() {
    return hdf;
  }

  /// By their paths from the root, without a leading slash.
  Map<String, Variable> variables() {
    return variables;
  }

  /// Runs jHDF, one thread at a time as they share a channel, and says what its failures mean.
  synchronized <T> T reading(Supplier<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      // jHDF allocates and recurses as far as a damaged file tells it to.
      for (Throwable cause : Throwables.getCausalChain(failure)) {
        Throwables.throwIfInstanceOf(cause, Refusal.class);
        Throwables.throwIfInstanceOf(cause, InterruptedException.class);
      }
      throw new Damaged("its HDF5 metadata cannot be read").in(file.name());
    }
  }

  private Map<String, Variable> readVariables() {
    Map<Long, Dataset> byAddress = new LinkedHashMap<>();
    collect(hdf, 0, byAddress, new HashSet<>());
    Map<String, Variable> found = new HashMap<>();
    for (Dataset dataset : byAddress.values()) {
      JsonNode attributes = attributes(dataset);
      if (!attributes.path("NAME").asString("").startsWith(BARE_DIMENSION)) {
        String path = dataset.getPath().substring(1);
        found.put(
            path,
            new NetCdfVariable(this, dataset, path, dimensions(dataset, byAddress), attributes));
      }
    }
    return found;
  }

  private static void collect(Group group, int depth, Map<Long, Dataset> datasets, Set<Long> seen) {
    for (Node node : group) {
      if (node instanceof Dataset dataset) {
        datasets.put(dataset.getAddress(), dataset);
      } else if (node instanceof Group inner
          && depth < DEEPEST_GROUP
          && seen.add(inner.getAddress())) {
        collect(inner, depth + 1, datasets, seen);
      }
    }
  }

  /// A variable refers to the datasets that stand for its dimensions, unless it is one of them.
  private static List<String> dimensions(Dataset dataset, Map<Long, Dataset> byAddress) {
    Attribute list = dataset.getAttribute(DIMENSION_LIST);
    Object[] references = list == null ? new Object[0] : (Object[]) list.getData();
    List<String> names = new ArrayList<>();
    for (int index = 0; index < dataset.getDimensionsAsLong().length; index++) {
      Dataset scale =
          index < references.length
                  && references[index] instanceof long[] addresses
                  && addresses.length > 0
              ? byAddress.get(addresses[0])
              : null;
      boolean isOwn = index == 0 && dataset.getAttribute("CLASS") != null;
      names.add(scale != null ? scale.getName() : isOwn ? dataset.getName() : "dim_" + index);
    }
    return names;
  }

  /// Those that are numbers or text, each unwrapped if it has one value.
  static JsonNode attributes(Node node) {
    ObjectNode attributes = Json.object();
    node.getAttributes()
        .forEach(
            (name, attribute) -> {
              if (name.endsWith("_LIST")
                  || attribute.isEmpty()
                  || attribute.getSizeInBytes() > LARGEST_ATTRIBUTE
                  || attribute.getJavaType() == Map.class) {
                return;
              }
              JsonNode value = json(attribute.getData());
              attributes.set(name, value.isArray() && value.size() == 1 ? value.path(0) : value);
            });
    return attributes;
  }

  static JsonNode json(Object data) {
    ArrayNode list = Json.MAPPER.createArrayNode();
    if (data.getClass().isArray()) {
      IntStream.range(0, Array.getLength(data))
          .forEach(index -> list.add(json(Array.get(data, index))));
      return list;
    }
    return switch (data) {
      case Float number -> list.numberNode(number.doubleValue());
      case Double number -> list.numberNode(number.doubleValue());
      case Number number -> list.numberNode(new BigInteger(number.toString()));
      default -> list.stringNode(data.toString());
    };
  }
}
