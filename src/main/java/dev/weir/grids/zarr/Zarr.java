package dev.weir.grids.zarr;

import dev.weir.grids.Dataset;
import dev.weir.grids.Format;
import dev.weir.grids.GridRequest;
import dev.weir.grids.cf.Conventions;
import dev.weir.grids.cf.Variable;
import dev.weir.grids.io.Resource;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Opens a Zarr array or group. Its folder may have any name, so it is the format of last resort.
public final class Zarr implements Format {
  private static final int DEEPEST_GROUP = 4;

  @Override
  public boolean recognises(Resource file) {
    return file.localPath().filter(Files::isRegularFile).isEmpty();
  }

  @Override
  public Dataset open(Resource folder, GridRequest request)
      throws IOException, InterruptedException {
    Node node =
        Node.open(folder)
            .orElseThrow(
                () ->
                    folder.localPath().filter(path -> !Files.exists(path)).isPresent()
                        ? folder.notFound()
                        : Refusal.of(
                                CommonCode.NOT_FOUND,
                                "'%s' is no Zarr array or group: it has no zarr.json, .zarray or"
                                    + " .zgroup.",
                                folder.name())
                            .next(
                                "Other grids are known by their names: .tif, .nc, or .json for"
                                    + " STAC."));
    if (node.isArray()) {
      return new Dataset.Single(Conventions.grid(node, request));
    }
    Map<String, Variable> variables = new TreeMap<>();
    if (folder.localPath().isPresent()) {
      list(node, "", 1, variables);
    } else {
      variables.putAll(node.consolidated());
    }
    return Conventions.group(folder.name(), variables, node::array, request);
  }

  private static void list(Node group, String prefix, int depth, Map<String, Variable> found)
      throws IOException, InterruptedException {
    List<String> names;
    try (Stream<Path> entries = Files.list(group.folder().localPath().orElseThrow())) {
      names =
          entries
              .filter(Files::isDirectory)
              .map(path -> path.getFileName().toString())
              .filter(name -> !name.startsWith("."))
              .toList();
    }
    for (String name : names) {
      Optional<Node> child = group.child(name);
      if (child.isPresent() && child.get().isArray()) {
        found.put(prefix + name, child.get());
      } else if (child.isPresent() && depth < DEEPEST_GROUP) {
        list(child.get(), prefix + name + "/", depth + 1, found);
      }
    }
  }
}
