package dev.weir.grids.netcdf;

import dev.weir.grids.cf.StoredArray;
import dev.weir.grids.cf.Variable;
import io.jhdf.api.Dataset;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// One variable of a NetCDF-4 file.
record NetCdfVariable(
    Hdf hdf, Dataset dataset, String path, List<String> dimensions, JsonNode attributes)
    implements Variable {
  private static final int MOST_LABELS = 1 << 20;
  private static final long UNLIMITED = -1;

  @Override
  public String name() {
    return hdf.file().name() + "/" + path;
  }

  @Override
  public JsonNode groupAttributes() throws InterruptedException {
    return hdf.reading(() -> Hdf.attributes(dataset.getParent()));
  }

  /// The nearest of that name, in this group or one above it.
  @Override
  public Optional<Variable> sibling(String name) {
    for (int slash = path.lastIndexOf('/'); ; slash = path.lastIndexOf('/', slash - 1)) {
      Variable found = hdf.variables().get(path.substring(0, slash + 1) + name);
      if (found != null || slash < 0) {
        return Optional.ofNullable(found);
      }
    }
  }

  @Override
  public StoredArray array() throws InterruptedException {
    return hdf.reading(() -> new HdfArray(hdf, dataset, name(), grownShape()));
  }

  /// A variable is stored only as far as it was written along an unlimited dimension.
  private long[] grownShape() {
    long[] shape = dataset.getDimensionsAsLong().clone();
    for (int index = 0; index < shape.length; index++) {
      if (dataset.getMaxSize()[index] == UNLIMITED
          && sibling(dimensions.get(index)).orElse(null) instanceof NetCdfVariable axis
          && axis.dimensions.size() == 1) {
        shape[index] = Math.max(shape[index], axis.dataset.getSize());
      }
    }
    return shape;
  }

  @Override
  public Optional<List<String>> labels() throws InterruptedException {
    return hdf.reading(
        () ->
            dataset.getJavaType() == String.class && dataset.getSize() <= MOST_LABELS
                ? Optional.of(List.of((String[]) dataset.getDataFlat()))
                : Optional.empty());
  }
}
