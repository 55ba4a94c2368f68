package bench;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Random;

/// Loads generated CSV files of 10 MB, 100 MB and 1 GB. `MEGABYTES="10 100"` picks other sizes.
final class LoadSuite implements Suite {
  private static final int ROWS_PER_MEGABYTE = 15_300;

  @Override
  public void run(Bench bench) throws Exception {
    for (String megabytes : Bench.choice("MEGABYTES", "10 100 1000").toList()) {
      try (Site site = new Site()) {
        int rows = Integer.parseInt(megabytes) * ROWS_PER_MEGABYTE;
        Path file = orders(site.folder().resolve("orders.csv"), rows);
        bench.report(
            "weir load, %,d rows of CSV".formatted(rows),
            Timing.of(0, 1, () -> site.weir("load", file)),
            "%,d MB".formatted(Files.size(file) / 1_000_000));
      }
    }
  }

  private static Path orders(Path file, int rows) throws IOException {
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,day,at,customer,city,quantity,amount\n");
      for (int row = 0; row < rows; row++) {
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
