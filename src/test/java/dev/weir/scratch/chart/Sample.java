package dev.weir.scratch.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// A workspace with a small model and a small grid.
final class Sample implements AutoCloseable {
  private final TestWeir weir;
  private final String database;

  Sample(Path folder) throws IOException {
    Path workspace = Files.createDirectories(folder.resolve("shop"));
    Files.writeString(
        workspace.resolve("sales.csv"),
        """
        id,sold_on,channel,amount
        1,2025-01-10,web,10
        2,2025-01-20,web,5
        3,2025-01-20,shop,7
        4,2025-02-03,web,30
        """);
    Files.writeString(
        workspace.resolve("shop.yaml"),
        """
        name: shop
        description: A shop.
        ai_context: Ask away.
        datasets:
          - name: SALE
            source: lakehouse.retail.sales
            primary_key: [id]
            fields:
              - {name: id, expression: id}
              - {name: sold_on, expression: sold_on}
              - {name: channel, expression: channel}
              - {name: amount, expression: amount}
        metrics:
          - {name: revenue, expression: SUM(SALE.amount), description: "Takings. Unit: euro."}
          - {name: orders, expression: COUNT(SALE.id), description: "Unit: orders."}
          - {name: largest, expression: MAX(SALE.amount), description: "Unit: unknown."}
        """);
    run(
        "load",
        workspace.resolve("sales.csv"),
        "--database",
        "shop",
        "--table",
        "retail.sales",
        "-w",
        workspace);
    run("publish", workspace.resolve("shop.yaml"), "-w", workspace);
    Path rain = Files.createDirectories(workspace.resolve("rain.zarr"));
    Files.write(rain.resolve("0.0"), new byte[] {10, 20, 30, 40});
    Files.writeString(
        rain.resolve(".zarray"),
        Agent.json(
                "{zarr_format: 2, shape: [2, 2], chunks: [2, 2], dtype: '|u1', order: 'C',"
                    + " compressor: null, filters: null, fill_value: 255}")
            .toString());
    Files.writeString(
        rain.resolve(".zattrs"),
        Agent.json(
                "{_ARRAY_DIMENSIONS: ['lat', 'lon'], units: 'mm', 'proj:code': 'EPSG:4326',"
                    + " 'spatial:transform': [1, 0, 4, 0, -1, 53]}")
            .toString());
    weir = new TestWeir(workspace);
    database = weir.weir().lakehouse().named(Caller.OWNER, "shop").id();
  }

  private static void run(Object... arguments) {
    WeirProcess.Finished run = WeirProcess.runHere(arguments);
    assertThat(run.status()).as(run.err()).isZero();
  }

  TestWeir weir() {
    return weir;
  }

  String handle(String tool, String arguments, Object... values) {
    return weir.owner().ask(tool, arguments, values).path("table_handle").asString();
  }

  String sql(String sql) {
    return handle("run_sql", "{sql: %s}", sql);
  }

  String question(String arguments) {
    return handle(
        "query_semantic_model",
        "{database: %s, namespace: ['retail'], model: 'shop', " + arguments + "}",
        database);
  }

  @Override
  public void close() {
    weir.close();
  }
}
