package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.DatabaseServer;
import dev.weir.testing.Relay;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// PostgreSQL commits a change, and the connection breaks before Weir hears of that.
class LostReplyIT {
  private static final String TABLE = "/namespaces/main/tables/t";

  @TempDir private Path folder;
  @AutoClose private Relay relay;
  @AutoClose private CatalogSite site;
  private String schema;
  private String relayed;

  @BeforeEach
  void start() throws IOException {
    String direct = DatabaseServer.controlDatabase(folder);
    String address = direct.replaceAll(".*@|/postgres\\?.*", "");
    schema = direct.substring(direct.lastIndexOf('=') + 1);
    relay = new Relay(URI.create("tcp://" + address));
    relayed = direct.replace(address, relay.address().getAuthority());
    site = new CatalogSite(folder, Map.of("control_database", relayed));
    assertThat(load(1, "--replace").status()).isZero();
    long before = pointer();
    relay.cutOnce(() -> pointer() != before);
  }

  @Test
  void aLoadKeepsItsFilesAndDoesNotAskToBeRepeated() throws IOException {
    WeirProcess.Finished load = load(2, "--append");
    relay.set(Relay.Line.OPEN);

    assertThat(site.rows("main", "t")).containsExactly("1", "2");
    assertThat(load.err()).contains("did not say whether");
    assertThat(load.status()).isOne();
  }

  /// After a 503, the clients of Iceberg 1.9 would delete their own files.
  @Test
  void anEnginesCommitKeepsItsFilesAndIsSaidToBeUnknown() {
    CatalogSite.Response commit =
        site.writer.post(
            TABLE, "{requirements: [], updates: [{action: 'set-properties', updates: {a: 'b'}}]}");
    relay.set(Relay.Line.OPEN);

    assertThat(site.writer.get(TABLE).ok().at("/metadata/properties/a").asString()).isEqualTo("b");
    assertThat(commit.error()).startsWith("500 CommitStateUnknownException");
  }

  private WeirProcess.Finished load(int id, String mode) throws IOException {
    return WeirProcess.runHere(
        "load",
        Files.writeString(folder.resolve("rows.csv"), "id\n" + id + "\n"),
        "--table=main.t",
        mode,
        "--workspace=" + folder,
        "--control-database=" + relayed);
  }

  /// A hash of where the catalog points.
  private long pointer() {
    try {
      return DatabaseServer.shared()
          .number("SELECT hashtext(metadata_location) FROM " + schema + ".iceberg_tables");
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
