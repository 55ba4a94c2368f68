package dev.weir.semantic;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Role;
import dev.weir.http.HttpDoor;
import dev.weir.testing.TestWeir;
import dev.weir.testing.TrinoCluster;
import dev.weir.wiring.DoorWiring;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/// The retail shop, with a second Weir on its workspace that runs it on Trino and serves Trino the
/// catalog.
final class TwoEngines implements AutoCloseable {
  static final String QUERY = "query_semantic_model";

  final TrinoCluster cluster;
  final Shop shop;
  final String catalog;
  final TestWeir onTrino;
  private final Path folder;
  private final TestWeir server;
  private final HttpDoor door;

  TwoEngines(Path folder) throws Exception {
    this.folder = folder;
    cluster = TrinoCluster.shared();
    shop = Shop.retail(folder);
    server = new TestWeir(folder, Map.of("port", "0"));
    door = DoorWiring.serveHttp(server.weir());
    catalog = catalogFor("trino", Role.READER);
    onTrino = weir(":always", Map.of());
  }

  /// A catalog of Trino's, set up as the manual says.
  String catalogFor(String account, Role role) throws IOException, InterruptedException {
    return cluster.addCatalog(folder, account, role, "--database cases --port " + door.port());
  }

  /// Another Weir on the workspace, whose route to Trino ends in `mode`.
  TestWeir weir(String mode, Map<String, String> more) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "trino_url",
                cluster.address().toString(),
                "trino_databases",
                shop.database() + "=" + catalog + mode,
                "trino_timeout_seconds",
                "100"));
    settings.putAll(more);
    return new TestWeir(folder, settings, () -> Instant.parse("2025-06-15T10:20:30Z"));
  }

  JsonNode ask(String tool, String arguments, Object... values) {
    return onTrino.owner().ask(tool, shop.in(arguments), values);
  }

  String refusal(String arguments, Object... values) {
    return onTrino.owner().refusal(QUERY, shop.in(arguments), values);
  }

  /// Asks both engines, and returns Trino's answer.
  @CanIgnoreReturnValue
  JsonNode assertAgree(String what, String arguments, Object... values) {
    JsonNode expected = shop.ask(QUERY, arguments, values);
    JsonNode actual = ask(QUERY, arguments, values);
    assertThat(actual.get("sql").asString()).contains(catalog);
    assertThat(actual.get("rows")).as(what).hasSameSizeAs(expected.get("rows"));
    for (int row = 0; row < expected.get("rows").size(); row++) {
      Cells.assertSame(actual.get("rows").get(row), expected.get("rows").get(row), what);
    }
    assertThat(actual.get("warnings").size()).isEqualTo(expected.get("warnings").size());
    assertThat(actual.get("snapshots")).isEqualTo(expected.get("snapshots"));
    return actual;
  }

  @Override
  public void close() {
    onTrino.close();
    door.close();
    server.close();
    shop.close();
  }
}
