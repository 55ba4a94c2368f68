package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.semantic.Shop.model;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.TestWeir;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The choice of an engine, as far as it needs no Trino.
class RoutingTest {
  private static final String QUERY = "query_semantic_model";
  private static final String ID = "db-" + "0".repeat(32);

  @Test
  void aScanBeyondTheLimitIsRefusedWithItsSizeUntilAFilterLeavesFilesOut(@TempDir Path folder)
      throws Exception {
    try (Shop shop = new Shop(folder);
        TestWeir small = new TestWeir(folder, Map.of("query_scan_rows", "3"))) {
      shop.load("parts", "id:int\n1\n2");
      shop.append("parts", "id:int\n3\n4");
      shop.publish(
          model(
              "datasets: [%s], metrics: %s",
              dataset("T", "parts", List.of("id"), "id"), formulas("total = SUM(T.id)")));
      String question = "model: 'm', metrics: ['total']";

      assertThat(small.owner().refusal(QUERY, shop.in(question)))
          .startsWith("too_large")
          .contains("4 rows, in 1 MB", "filter", "query_scan_rows", "Trino");
      assertThat(
              small.owner().refusal("list_dimension_values", shop.in("model: 'm', field: 'T.id'")))
          .startsWith("too_large");
      assertThat(
              small
                  .owner()
                  .ask(QUERY, shop.in(question + ", filters: [{field: 'T.id', op: '>', value: 2}]"))
                  .get("rows"))
          .isEqualTo(json("[[7]]"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | #=shop | | needs 'trino_url'
          http://127.0.0.1:9 | shop=shop | | with an id (db-…)
          http://127.0.0.1:9 | #=shop:sometimes | | DATABASE_ID=CATALOG:always
          http://127.0.0.1:9 | #=shop, #=other | | twice
          jdbc:trino://127.0.0.1:9 | #=shop | | https://HOST:PORT
          http://127.0.0.1:9 | #=shop | secret | only over https
          """)
  void aMistakenSettingStopsTheStart(
      String url, String databases, String password, String remedy, @TempDir Path folder) {
    Map<String, String> settings =
        Map.of(
            "trino_url",
            Objects.toString(url, ""),
            "trino_databases",
            databases.replace("#", ID),
            "trino_password",
            Objects.toString(password, ""));
    assertThatThrownBy(() -> new TestWeir(folder, settings).close())
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(remedy);
  }
}
