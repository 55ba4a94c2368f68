package dev.weir.grids.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.grids.Dataset;
import dev.weir.grids.Format;
import dev.weir.grids.GridRequest;
import dev.weir.grids.cf.Conventions;
import dev.weir.grids.io.Blocks;
import dev.weir.grids.io.Resource;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/// Opens a NetCDF-4 file.
public final class NetCdf implements Format {
  @Override
  public boolean recognises(Resource file) {
    return file.hasExtension(".nc", ".nc4");
  }

  @Override
  public Dataset open(Resource file, GridRequest request) throws IOException, InterruptedException {
    Blocks blocks = new Blocks(file);
    if (blocks.read(0, 3).equals(ByteBuffer.wrap("CDF".getBytes(UTF_8)))) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED, "'%s' is NetCDF-3, which is not supported.", file.name())
          .next("Convert it to NetCDF-4, as nccopy -k nc4 does.");
    }
    Hdf hdf = new Hdf(file, blocks);
    return Conventions.group(
        file.name(),
        hdf.variables(),
        path -> Optional.ofNullable(hdf.variables().get(path)),
        request);
  }
}
