package bench;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/// Loads a generated CSV file, and browses the table that it made.
final class LakehouseSuite implements Suite {
  private static final int ROWS = 3_000_000;
  private static final int WARM_UPS = 100;
  private static final int CALLS = 200;

  @Override
  public void run(Bench bench) throws Exception {
    try (Site site = new Site()) {
      Path file = orders(site.folder().resolve("orders.csv"));
      Timing load =
          Timing.of(
              0,
              2,
              () ->
                  site.weir(
                      "load", file, "--database", "shop", "--table", "main.orders", "--replace"));
      bench.report(
          "load 3 million rows of CSV",
          load,
          "%d MB, whole command".formatted(Files.size(file) / 1_000_000));

      try (Client client = site.stdio(Era.HANDSHAKE)) {
        String database =
            client.answer("list_databases", Site.json("{}")).at("/databases/0/id").asString();
        JsonNode table =
            Site.json(
                "{\"database\": \"%s\", \"namespace\": [\"main\"], \"table\": \"orders\"}",
                database);
        for (String tool : List.of("describe_table", "preview_rows")) {
          bench.time(tool + ", stdio", WARM_UPS, CALLS, () -> client.answer(tool, table));
        }
      }
    }
  }

  private static Path orders(Path file) throws IOException {
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,day,at,customer,city,quantity,amount\n");
      for (int row = 0; row < ROWS; row++) {
        Instant at = Instant.ofEpochSecond(1_700_000_000L + row * 10L);
        out.write(
            String.join(
                ",",
                Integer.toString(row),
                LocalDate.ofInstant(at, ZoneOffset.UTC).toString(),
                at.toString(),
                "0" + random.nextInt(100_000),
                "City " + random.nextInt(500),
                Integer.toString(random.nextInt(20)),
                BigDecimal.valueOf(random.nextInt(100_000), 2) + "\n"));
      }
    }
    return file;
  }
}
