package dev.weir.load;

import static java.util.stream.Collectors.joining;

import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A database whose sales follow from their numbers, so that any state of it can be worked out
/// here. No amount is in two ledgers.
final class Ledger {
  static final List<String> REGIONS = List.of("east", "north", "south", "west");
  static final int PRODUCTS = 300;

  /// Enough for roll-ups and early aggregation.
  private static final int FIRST_SALES = 60_000;

  private static final int BATCH = 50;

  record Sale(int number, String region, int product, long amount) {
    String category() {
      return categoryOf(product);
    }
  }

  private final TestWeir writer;
  private final long leastAmount;
  private final String database;
  private volatile int begun = FIRST_SALES;
  private volatile int committed = FIRST_SALES;

  Ledger(TestWeir writer, String database, long leastAmount)
      throws IOException, InterruptedException {
    this.writer = writer;
    this.database = database;
    this.leastAmount = leastAmount;
    load(
        "products",
        Loader.Mode.CREATE,
        "product,category",
        IntStream.range(0, PRODUCTS).mapToObj(product -> product + "," + categoryOf(product)));
    loadSales(Loader.Mode.CREATE, 0);
  }

  String database() {
    return database;
  }

  /// The sales that any call from now on must see.
  int committed() {
    return committed;
  }

  /// Each count of sales that the table may have had since it had `least`.
  IntStream statesSince(int least) {
    int most = begun;
    return IntStream.iterate(least, count -> count <= most, count -> count + BATCH);
  }

  Stream<Sale> sales(int count) {
    return IntStream.range(0, count).mapToObj(this::sale);
  }

  Sale sale(int number) {
    return new Sale(
        number,
        REGIONS.get(number % 7 % REGIONS.size()),
        (number + 100) * 31 % 9973 % PRODUCTS,
        leastAmount + (number + 40) * 17L % 1009);
  }

  synchronized void append() throws IOException, InterruptedException {
    begun = committed + BATCH;
    loadSales(Loader.Mode.APPEND, committed);
    committed = begun;
  }

  private static String categoryOf(int product) {
    return "kind " + product % 5;
  }

  private void loadSales(Loader.Mode mode, int first) throws IOException, InterruptedException {
    load(
        "sales",
        mode,
        "number,region,product,amount",
        IntStream.range(first, begun)
            .mapToObj(this::sale)
            .map(
                sale ->
                    sale.number()
                        + ","
                        + sale.region()
                        + ","
                        + sale.product()
                        + ","
                        + sale.amount()));
  }

  private void load(String table, Loader.Mode mode, String header, Stream<String> lines)
      throws IOException, InterruptedException {
    Path file = writer.weir().temp().path().resolve(table + ".csv");
    Files.writeString(file, lines.collect(joining("\n", header + "\n", "\n")));
    Loader.Loaded _ =
        new Loader(writer.weir().lakehouse(), writer.weir().temp())
            .load(
                Call.by(Caller.OWNER),
                new Loader.Request(
                    file,
                    database,
                    TableName.parse("retail." + table),
                    mode,
                    Reading.withTypes(Map.of())));
  }
}
