package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.tool.Json;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// Writes the demo's invented data, the same each time. A file that is there stays, as someone may
/// have edited it.
final class DemoFiles {
  static final List<String> TABLES = List.of("stores", "products", "sales", "refunds");
  static final String RAIN = "data/rain.zarr";
  static final String MODEL = "shop.yaml";

  private static final int RAIN_CELLS = 50;
  private static final int ORDERS = 20_000;

  private record Store(String city, String country, double lon, double lat) {}

  private record Product(String name, String category, int cents) {}

  private static final List<Store> STORES =
      List.of(
          new Store("Amsterdam", "Netherlands", 4.90, 52.37),
          new Store("Utrecht", "Netherlands", 5.12, 52.09),
          new Store("Groningen", "Netherlands", 6.57, 53.22),
          new Store("Ghent", "Belgium", 3.72, 51.05),
          new Store("Liège", "Belgium", 5.57, 50.63),
          new Store("Münster", "Germany", 7.63, 51.96));
  private static final List<Product> PRODUCTS =
      List.of(
          new Product("Inner tube", "Parts", 795),
          new Product("Chain", "Parts", 2450),
          new Product("Rain cape", "Clothing", 3995),
          new Product("Helmet", "Clothing", 6900),
          new Product("City bike", "Bicycles", 64_900));
  private static final List<String> REASONS = List.of("damaged", "wrong size", "changed mind");

  private DemoFiles() {}

  static Path table(Path folder, String name) {
    return folder.resolve("data").resolve(name + ".csv");
  }

  static void write(Path folder) throws IOException {
    Random random = new Random(2025);
    List<String> sales =
        new ArrayList<>(List.of("order_id,sold_on,store_id,product_id,customer_id,channel,amount"));
    List<String> refunds = new ArrayList<>(List.of("order_id,store_id,product_id,reason,amount"));
    for (int order = 1; order <= ORDERS; order++) {
      int store = skewed(random, STORES.size());
      int product = skewed(random, PRODUCTS.size());
      BigDecimal amount = BigDecimal.valueOf(PRODUCTS.get(product).cents(), 2);
      LocalDate day =
          LocalDate.ofYearDay(2025, 1 + (random.nextInt(365) + random.nextInt(365)) / 2);
      sales.add(
          line(
              order,
              day,
              store,
              product,
              random.nextInt(5) == 0 ? "" : random.nextInt(4000),
              random.nextInt(3) == 0 ? "web" : "shop",
              amount));
      if (random.nextInt(100) < 2 + store) {
        refunds.add(
            line(order, store, product, REASONS.get(random.nextInt(REASONS.size())), amount));
      }
    }
    save(table(folder, "sales"), sales);
    save(table(folder, "refunds"), refunds);
    save(
        table(folder, "stores"),
        numbered(
            "store_id,city,country,lon,lat",
            STORES,
            store -> line(store.city(), store.country(), store.lon(), store.lat())));
    save(
        table(folder, "products"),
        numbered(
            "product_id,name,category",
            PRODUCTS,
            product -> line(product.name(), product.category())));
    for (String resource :
        List.of(
            MODEL, "squirrels.yml", "models/sources.yml", "models/federates/best_sellers.sql")) {
      copy(folder, resource);
    }
    writeRain(folder.resolve(RAIN));
    writeCatchments(folder.resolve("data/catchments.geojson"));
  }

  /// A hexagon around each shop, to summarise the rain in.
  private static void writeCatchments(Path file) throws IOException {
    ObjectNode collection = Json.object().put("type", "FeatureCollection");
    for (Store store : STORES) {
      ObjectNode feature =
          collection.withArrayProperty("features").addObject().put("type", "Feature");
      feature.putObject("properties").put("city", store.city());
      ArrayNode ring =
          feature.putObject("geometry").put("type", "Polygon").putArray("coordinates").addArray();
      for (int corner = 0; corner <= 6; corner++) {
        double angle = corner % 6 * Math.PI / 3;
        ring.addArray()
            .add((float) (store.lon() + 0.27 * Math.cos(angle)))
            .add((float) (store.lat() + 0.17 * Math.sin(angle)));
      }
    }
    save(file, Json.MAPPER.writeValueAsBytes(collection));
  }

  /// A year's rain in cells of a tenth of a degree, as a Zarr array of one chunk. It is wettest in
  /// the south-east.
  private static void writeRain(Path array) throws IOException {
    ByteBuffer cells = ByteBuffer.allocate(RAIN_CELLS * RAIN_CELLS * Short.BYTES);
    for (int row = 0; row < RAIN_CELLS; row++) {
      for (int column = 0; column < RAIN_CELLS; column++) {
        cells.putShort((short) (760 + 4 * row + 60 * Math.sin(column / 6.0) + row * column / 12.0));
      }
    }
    save(array.resolve("0.0"), cells.array());
    save(
        array.resolve(".zarray"),
        List.of(
            """
            {"zarr_format": 2, "shape": [%1$d, %1$d], "chunks": [%1$d, %1$d], "dtype": ">i2", "order": "C", "compressor": null, "filters": null, "fill_value": -1}\
            """
                .formatted(RAIN_CELLS)));
    save(
        array.resolve(".zattrs"),
        List.of(
            """
            {"_ARRAY_DIMENSIONS": ["lat", "lon"], "units": "mm", "proj:code": "EPSG:4326", "spatial:transform": [0.1, 0, 3, 0, -0.1, 54.5]}\
            """));
  }

  private static void copy(Path folder, String resource) throws IOException {
    try (InputStream text =
        requireNonNull(DemoFiles.class.getResourceAsStream("demo/" + resource))) {
      save(folder.resolve(resource), text.readAllBytes());
    }
  }

  /// Small numbers come more often.
  private static int skewed(Random random, int bound) {
    return random.ints(2, 0, bound).min().orElseThrow();
  }

  private static <T> List<String> numbered(
      String header, List<T> items, Function<T, String> cells) {
    return Stream.concat(
            Stream.of(header),
            IntStream.range(0, items.size())
                .mapToObj(index -> line(index, cells.apply(items.get(index)))))
        .toList();
  }

  private static String line(Object... cells) {
    return Arrays.stream(cells).map(Object::toString).collect(joining(","));
  }

  private static void save(Path file, List<String> lines) throws IOException {
    save(file, (String.join("\n", lines) + "\n").getBytes(UTF_8));
  }

  private static void save(Path file, byte[] bytes) throws IOException {
    if (Files.notExists(file)) {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.write(file, bytes);
    }
  }
}
