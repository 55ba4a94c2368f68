package dev.weir.grids.stac;

import dev.weir.grids.Axis;
import dev.weir.grids.Dataset;
import dev.weir.grids.Format;
import dev.weir.grids.Grid;
import dev.weir.grids.GridRequest;
import dev.weir.grids.Grids;
import dev.weir.grids.TimeUnits;
import dev.weir.grids.io.Parallel;
import dev.weir.grids.io.Resource;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Opens the assets of STAC items. Only those within the request's time window are touched.
public final class Stac implements Format {
  private static final Pattern API =
      Pattern.compile(
          "https?://[^/]+(/.*)?/(search|collections(/[^/]+(/items)?)?)", Pattern.CASE_INSENSITIVE);
  private static final Pattern API_ITEM =
      Pattern.compile("https?://.*/collections/[^/]+/items/[^/]+", Pattern.CASE_INSENSITIVE);

  private final List<Format> assetFormats;

  public Stac(List<Format> assetFormats) {
    this.assetFormats = List.copyOf(assetFormats);
  }

  @Override
  public boolean recognises(Resource file) {
    return file.hasExtension(".json", ".geojson")
        || isApi(file)
        || API_ITEM.matcher(file.name()).matches();
  }

  @Override
  public boolean makesMosaics() {
    return true;
  }

  private static boolean isApi(Resource file) {
    return API.matcher(file.name()).matches()
        && !file.hasExtension(".json", ".geojson", ".zarr", ".tif", ".tiff", ".nc");
  }

  @Override
  public Dataset open(Resource file, GridRequest request) throws IOException, InterruptedException {
    Resource start = isApi(file) ? Catalogue.search(file, request) : file;
    Catalogue catalogue = new Catalogue();
    JsonNode first = catalogue.read(start);
    List<Item> items = catalogue.items(start, first);
    if (items.isEmpty()
        || (request.mosaic()
            && items.stream().mapToDouble(Item::time).noneMatch(isWanted(request)))) {
      return new Dataset.Empty(
          "'%s' has no items%s."
              .formatted(
                  file.name(), isApi(file) || !items.isEmpty() ? " for this area and time" : ""));
    }
    boolean isOneItem = first.path("type").asString("").equals("Feature") && !request.mosaic();
    return new Dataset.Group(
        file.name(),
        items.stream().flatMap(Item::gridNames).distinct().sorted().toList(),
        asset -> {
          List<Item> having = items.stream().filter(item -> item.has(asset)).toList();
          if (having.isEmpty()) {
            return Optional.empty();
          }
          return Optional.of(
              isOneItem
                  ? scene(having.getFirst(), asset, request).grid()
                  : join(file.name(), having, items.size() - having.size(), asset, request));
        });
  }

  private Grid join(String name, List<Item> items, int lacking, String asset, GridRequest request)
      throws IOException, InterruptedException {
    DoublePredicate isWanted = isWanted(request);
    List<Item> sorted =
        items.stream()
            .map(item -> Map.entry(item.time(), item))
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .toList();
    List<Item> wanted = sorted.stream().filter(item -> isWanted.test(item.time())).toList();
    if (wanted.isEmpty() && request.mosaic()) {
      throw Refusal.of(
          CommonCode.NOT_FOUND, "'%s' has no items in that time to make a mosaic of.", name);
    }
    // An empty answer still needs its columns, and its warning the range of times.
    List<Scene> scenes =
        Parallel.map(
            wanted.isEmpty()
                ? Stream.of(sorted.getFirst(), sorted.getLast()).distinct().toList()
                : wanted,
            item -> scene(item, asset, request));
    Grid grid = request.mosaic() ? Mosaic.of(name, scenes) : Stack.of(name, scenes);
    return lacking == 0
        ? grid
        : grid.withWarning(
            "%d of the items have no asset '%s', and are left out.".formatted(lacking, asset));
  }

  private static DoublePredicate isWanted(GridRequest request) {
    // Pins count the steps of the whole stack.
    return request
        .time()
        .filter(_ -> request.mosaic() || request.pins().isEmpty())
        .map(window -> window.on(Optional.of(TimeUnits.EPOCH_SECONDS)))
        .orElse(_ -> true);
  }

  /// The catalogue's nodata, scale and offset stand in for those that the file lacks.
  private Scene scene(Item item, String asset, GridRequest request)
      throws IOException, InterruptedException {
    Grid grid = grid(item, asset, request);
    List<Item.Band> bands = item.bands(asset);
    List<Optional<Double>> nodata = bands.stream().map(Item.Band::nodata).distinct().toList();
    if (grid.missing().isEmpty() && nodata.stream().anyMatch(Optional::isPresent)) {
      if (nodata.size() > 1) {
        throw unclear(item, asset, "differ in nodata").next("Give nodata.");
      }
      grid = grid(item, asset, request.withNodata(nodata.getFirst()));
    }
    if (grid.source().isPacked() || bands.stream().noneMatch(Item.Band::isPacked)) {
      return new Scene(item, grid);
    }
    boolean areAlike = bands.stream().distinct().count() == 1;
    Axis outer = grid.axes().getFirst();
    if (!areAlike && (outer.role() != Axis.Role.OTHER || outer.size() != bands.size())) {
      throw unclear(item, asset, "differ in scale, and are not those of its file")
          .next("Correct the catalogue, or name the file itself.");
    }
    return new Scene(item, Rescaled.of(grid, areAlike ? bands.subList(0, 1) : bands));
  }

  private Grid grid(Item item, String asset, GridRequest request)
      throws IOException, InterruptedException {
    Dataset dataset = Grids.open(assetFormats, item.file(asset), request);
    return dataset.grid(
        Optional.of(asset)
            .filter(_ -> dataset instanceof Dataset.Group group && group.names().contains(asset)));
  }

  private static Refusal unclear(Item item, String asset, String how) {
    return Refusal.of(
        CommonCode.UNSUPPORTED,
        "The bands that the item '%s' lists for '%s' %s.",
        item.id(),
        asset,
        how);
  }

  static Refusal notStac(Resource file) {
    return Refusal.of(
        CommonCode.UNSUPPORTED,
        "'%s' is no STAC Item, ItemCollection or Collection, so it holds no grid.",
        file.name());
  }
}
