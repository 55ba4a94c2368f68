package dev.weir.grids.tiff;

import dev.weir.grids.Axis;
import dev.weir.grids.CellType;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Coordinates;
import dev.weir.grids.Crs;
import dev.weir.grids.Dataset;
import dev.weir.grids.Format;
import dev.weir.grids.Georeference;
import dev.weir.grids.Grid;
import dev.weir.grids.GridRequest;
import dev.weir.grids.Layout;
import dev.weir.grids.Precision;
import dev.weir.grids.Unpacking;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Blocks;
import dev.weir.grids.io.Resource;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/// Opens the full-resolution image of a GeoTIFF.
public final class Tiff implements Format {
  private static final int OVERVIEW = 1;
  private static final int MASK = 4;
  private static final int Y_CB_CR = 6;

  /// GDAL's own XML, which is too regular to need a parser.
  private static final Pattern BAND_ITEM =
      Pattern.compile(
          "<Item(?=[^<>]{0,200}?\\ssample=[\"'](?<band>\\d{1,5})[\"'])"
              + "(?=[^<>]{0,200}?\\srole=[\"'](?<role>scale|offset|unittype)[\"'])"
              + "[^<>]{0,200}>(?<value>[^<]*)</Item>");

  /// Where the cells lie: x is `x0 + column * dx` at a cell's corner, and y likewise.
  private record Placement(double x0, double dx, double y0, double dy, Optional<String> obstacle) {
    Placement {
      Damaged.unless(
          DoubleStream.of(x0, dx, y0, dy).allMatch(Double::isFinite) && dx != 0 && dy != 0,
          "its cells have no size or no position");
    }

    static final Placement BY_INDEX = new Placement(-0.5, 1, -0.5, 1, Optional.empty());

    static Placement hindered(String obstacle) {
      return new Placement(-0.5, 1, -0.5, 1, Optional.of(obstacle));
    }
  }

  @Override
  public boolean recognises(Resource file) {
    return file.hasExtension(".tif", ".tiff", ".gtiff");
  }

  @Override
  public Dataset open(Resource file, GridRequest request) throws IOException, InterruptedException {
    List<Directory> images = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    Optional<Directory> mask = Optional.empty();
    for (Directory each : Directory.read(new Blocks(file))) {
      long kind = each.integer(Tag.SUBFILE_TYPE, 0);

      if ((kind & (OVERVIEW | MASK)) == 0) {
        images.add(each);
      } else if ((kind & OVERVIEW) == 0 && images.size() == 1) {
        mask = Optional.of(each);
      }
    }
    Damaged.unless(!images.isEmpty(), "it has no full-resolution image");

    if (images.size() > 1) {
      warnings.add("'%s' holds several images. This is the first.".formatted(file.name()));
    }
    return new Dataset.Single(grid(file, images.getFirst(), mask, request, warnings));
  }

  private static Grid grid(
      Resource file,
      Directory image,
      Optional<Directory> mask,
      GridRequest request,
      List<String> warnings)
      throws IOException, InterruptedException {
    Layout layout = layout(file, image);
    int rank = layout.rank();
    Map<String, String> items = new HashMap<>();
    BAND_ITEM
        .matcher(image.text(Tag.GDAL_METADATA))
        .results()
        .forEach(item -> items.put(item.group("role") + item.group("band"), item.group("value")));
    items.putAll(Sidecars.notes(file));
    String nodataText = image.text(Tag.GDAL_NODATA);
    Optional<Number> nodata =
        nodataText.isBlank() ? Optional.empty() : Optional.of(number(nodataText));
    IntFunction<List<Number>> declared =
        band ->
            Optional.ofNullable(items.get("nodatavalue" + band))
                .map(Tiff::number)
                .or(() -> nodata)
                .stream()
                .toList();
    List<Unpacking> bands =
        IntStream.range(0, rank == 3 ? layout.shape().get(0) : 1)
            .mapToObj(
                band ->
                    new Unpacking(
                        layout.type(),
                        request.missing(declared.apply(band)),
                        number(items.getOrDefault("scale" + band, "1")).doubleValue(),
                        number(items.getOrDefault("offset" + band, "0")).doubleValue()))
            .toList();

    GeoKeys keys = new GeoKeys(image);
    Placement place =
        items.containsKey(Sidecars.TRANSFORM)
            ? noted(items.get(Sidecars.TRANSFORM))
            : placement(image, keys);
    boolean isPlaced = !place.equals(Placement.BY_INDEX) && place.obstacle().isEmpty();
    Optional<Crs> crs =
        Optional.ofNullable(items.get(Sidecars.SYSTEM))
            .filter(text -> !text.isBlank() && items.containsKey(Sidecars.TRANSFORM))
            .map(text -> Crs.parse(text.replace("&quot;", "\"")))
            .or(keys::crs);
    Georeference georeference = Georeference.declared(crs.filter(_ -> isPlaced));
    boolean isDegrees = georeference.crs().filter(Crs::isGeographic).isPresent();
    if (georeference.crs().isEmpty()) {
      warnings.add(Georeference.ownUnitsWarning(file.name()));
    }
    List<Axis> axes = new ArrayList<>();
    if (rank == 3) {
      axes.add(
          new Axis(
              "band",
              Axis.Role.OTHER,
              Coordinates.Regular.counting(bands.size(), 1),
              false,
              Optional.empty()));
    }
    axes.add(
        new Axis(
            isDegrees ? "lat" : "y",
            Axis.Role.Y,
            Coordinates.Regular.fromEdge(layout.shape().get(rank - 2), place.y0(), place.dy()),
            isDegrees,
            Optional.empty()));
    axes.add(
        new Axis(
            isDegrees ? "lon" : "x",
            Axis.Role.X,
            Coordinates.Regular.fromEdge(layout.shape().get(rank - 1), place.x0(), place.dx()),
            isDegrees,
            Optional.empty()));
    ChunkSource blocks = new TiffBlocks(file, image, layout, bands, nodata);
    Optional<Mask> marks = mask(file, mask, layout);
    if (marks.isEmpty() && declared.apply(0).isEmpty()) {
      marks = Mask.alpha(file, image, layout);
    }
    return new Grid(
        file.name(),
        layout,
        axes,
        place.obstacle().map(georeference::hinderedBy).orElse(georeference),
        bands.stream().map(Unpacking::precision).reduce(Precision::and).orElseThrow(),
        Optional.ofNullable(items.get("unittype0")),
        bands.getFirst().missing(),
        warnings,
        marks.map(each -> each.over(blocks, layout)).orElse(blocks));
  }

  private static Optional<Mask> mask(Resource file, Optional<Directory> internal, Layout layout)
      throws IOException, InterruptedException {
    if (internal.isPresent()) {
      return Optional.of(Mask.of(file, internal.get(), layout));
    }
    Optional<Resource> beside = Sidecars.mask(file);
    return beside.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Mask.of(beside.get(), Directory.read(new Blocks(beside.get())).getFirst(), layout));
  }

  private static Layout layout(Resource file, Directory image)
      throws IOException, InterruptedException {
    if (image.integer(Tag.ORIENTATION, 1) != 1 || image.integer(Tag.FILL_ORDER, 1) != 1) {
      throw unsupported(file, "a reversed orientation or fill order");
    }
    if (image.integer(Tag.PHOTOMETRIC, 1) == Y_CB_CR) {
      throw unsupported(file, "YCbCr colour, as JPEG compression does");
    }
    long width = image.integerAt(Tag.WIDTH, 0);
    long height = image.integerAt(Tag.HEIGHT, 0);
    long bands = image.integer(Tag.SAMPLES_PER_PIXEL, 1);
    Damaged.unless(bands >= 1 && bands <= Character.MAX_VALUE, "its number of bands is absurd");
    long blockWidth = image.integer(Tag.TILE_WIDTH, width);
    long blockHeight = image.blockHeight();
    long interleaved = image.integer(Tag.PLANAR_CONFIGURATION, 1) == 1 ? bands : 1;
    return bands == 1
        ? Layout.of(
            file.name(),
            new long[] {height, width},
            new long[] {blockHeight, blockWidth},
            cellType(file, image))
        : Layout.of(
            file.name(),
            new long[] {bands, height, width},
            new long[] {interleaved, blockHeight, blockWidth},
            cellType(file, image));
  }

  private static CellType cellType(Resource file, Directory image)
      throws IOException, InterruptedException {
    if (Arrays.stream(image.reals(Tag.BITS_PER_SAMPLE)).distinct().count() > 1
        || Arrays.stream(image.reals(Tag.SAMPLE_FORMAT)).distinct().count() > 1) {
      throw unsupported(file, "bands of different types");
    }
    long bits = image.integer(Tag.BITS_PER_SAMPLE, 1);
    String kind =
        switch ((int) image.integer(Tag.SAMPLE_FORMAT, 1)) {
          case 1, 4 -> "unsigned";
          case 2 -> "integer";
          case 3 -> "floating-point";
          default -> "complex";
        };
    return CellType.of(kind.charAt(0), bits % 8 == 0 ? (int) (bits / 8) : 0)
        .orElseThrow(() -> unsupported(file, bits + "-bit " + kind + " samples"));
  }

  private static Placement placement(Directory image, GeoKeys keys)
      throws IOException, InterruptedException {
    double[] matrix = image.reals(Tag.TRANSFORMATION);
    double[] scale = image.reals(Tag.PIXEL_SCALE);
    double[] tie = image.reals(Tag.TIE_POINTS);
    double toCorner = keys.isPixelPoint() ? 0.5 : 0;
    if (scale.length >= 2 && scale[0] != 0 && scale[1] != 0 && tie.length >= 6) {
      return new Placement(
          tie[3] - (tie[0] + toCorner) * scale[0],
          scale[0],
          tie[4] + (tie[1] + toCorner) * scale[1],
          -scale[1],
          Optional.empty());
    }
    if (matrix.length == 16) {
      return matrix[1] != 0 || matrix[4] != 0
          ? Placement.hindered("is rotated")
          : new Placement(
              matrix[3] - toCorner * matrix[0],
              matrix[0],
              matrix[7] - toCorner * matrix[5],
              matrix[5],
              Optional.empty());
    }
    return tie.length > 0 ? Placement.hindered("is placed by control points") : Placement.BY_INDEX;
  }

  /// GDAL's six numbers: x at the corner, its steps by column and by row, then the same for y.
  private static Placement noted(String transform) {
    double[] terms =
        Arrays.stream(transform.split(",", -1))
            .mapToDouble(term -> Unpacking.number(term).orElse(Double.NaN).doubleValue())
            .toArray();
    Damaged.unless(terms.length == 6, "the GeoTransform in its .aux.xml is not six numbers");
    return terms[2] != 0 || terms[4] != 0
        ? Placement.hindered("is rotated")
        : new Placement(terms[0], terms[1], terms[3], terms[5], Optional.empty());
  }

  private static Number number(String text) {
    return Unpacking.number(text)
        .orElseThrow(() -> new Damaged("its nodata, scale or offset is not a number"));
  }

  static Refusal unsupported(Resource file, String what) {
    return Refusal.of(
            CommonCode.UNSUPPORTED, "'%s' uses %s, which is not supported.", file.name(), what)
        .next("Rewrite it with deflate, LZW or zstd, as gdal_translate -of COG does.");
  }
}
