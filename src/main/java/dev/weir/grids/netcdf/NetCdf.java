package dev.weir.grids.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.grids.Dataset;
import dev.weir.grids.Format;
import dev.weir.grids.GridRequest;
import dev.weir.grids.cf.Conventions;
import dev.weir.grids.cf.Variable;
import dev.weir.grids.io.Blocks;
import dev.weir.grids.io.Resource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;

/// Opens a NetCDF file, which is HDF5 unless it starts as NetCDF-3 does.
public final class NetCdf implements Format {
  @Override
  public boolean recognises(Resource file) {
    return file.hasExtension(".nc", ".nc4");
  }

  @Override
  public Dataset open(Resource file, GridRequest request) throws IOException, InterruptedException {
    Blocks blocks = new Blocks(file);
    Map<String, Variable> variables =
        blocks.read(0, 3).equals(ByteBuffer.wrap("CDF".getBytes(UTF_8)))
            ? new ClassicFile(file, blocks).variables
            : new Hdf(file, blocks).variables();
    return Conventions.group(
        file.name(), variables, path -> Optional.ofNullable(variables.get(path)), request);
  }
}
