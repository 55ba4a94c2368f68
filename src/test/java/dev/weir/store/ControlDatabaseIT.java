package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.testing.Agent;
import dev.weir.testing.Company;
import dev.weir.testing.DatabaseServer;
import dev.weir.testing.Relay;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.testing.WeirProcess.Finished;
import dev.weir.tool.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What is particular to PostgreSQL. The integration profile also runs the tests of teams, shares,
/// sign-in, models and the catalog on it.
class ControlDatabaseIT {
  private static final List<String> ADMIN_LISTS =
      List.of("list_teams", "list_users", "list_databases", "list_shares");

  @TempDir private Path folder;

  @Test
  void aWorkspaceMovesWholeAndItsOldServerStopsAnswering() {
    String uri = DatabaseServer.controlDatabase(folder);
    try (Company company = new Company(folder)) {
      Company.Person ana = company.member(Company.OWNERS, Role.ADMIN);
      ana.ask(
          "create_share",
          company.at(
              "name: 'out', description: 'É 😀', objects: [{kind: 'semantic-model', namespace:"
                  + " ['retail'], name: 'trade'}]"));
      String question = company.in("model: 'trade', metrics: ['revenue']");
      List<String> before =
          ADMIN_LISTS.stream().map(tool -> weir("call", "--admin", tool, "--json").out()).toList();
      company.weir().audit().table();
      assertThat(weir("user", "list", "--control-database", uri).err())
          .contains("weir move-control");

      Finished moved = weir("move-control", "--control-database", uri);

      assertThat(moved.out())
          .as(moved.err())
          .containsPattern("iceberg_tables +4")
          .doesNotContain("s3cr");
      assertThat(
              ADMIN_LISTS.stream()
                  .map(
                      tool ->
                          weir("call", "--admin", tool, "--json", "--control-database", uri).out()))
          .isEqualTo(before);
      assertThat(
              weir("call", "query_semantic_model", Agent.json(question), "--control-database", uri)
                  .out())
          .contains("310");
      assertThat(weir("audit", "--control-database", uri).out())
          .contains("create_share", "query_semantic_model");
      assertThat(ana.post("tools/list", Json.object()).statusCode()).isGreaterThanOrEqualTo(500);
      assertThat(weir("user", "list").err()).contains("has moved to PostgreSQL");
      assertThat(weir("move-control", "--control-database", uri).err())
          .contains("no control data of its own");
    }
  }

  @Test
  void nothingIsMovedIntoADatabaseThatIsInUse(@TempDir Path other) {
    String uri = DatabaseServer.controlDatabase(folder);
    WeirProcess.runHere("user", "add", "ben", "-w", other, "--control-database", uri);
    weir("user", "add", "ana");

    assertThat(weir("move-control", "--control-database", uri).err()).contains("other data");
    assertThat(weir("user", "list").out()).contains("ana");
    assertThat(WeirProcess.runHere("user", "list", "-w", other, "--control-database", uri).out())
        .contains("ben")
        .doesNotContain("ana");
  }

  @Test
  void anOutageIsSaidAndThenForgotten() throws Exception {
    String uri = DatabaseServer.controlDatabase(folder);
    URI server = URI.create("tcp://" + uri.substring(uri.lastIndexOf('@') + 1));
    try (Relay relay = new Relay(server);
        TestWeir weir =
            new TestWeir(
                folder,
                Map.of(
                    "control_database",
                    uri.replace(server.getAuthority(), relay.address().getAuthority())))) {
      weir.owner().ask("list_databases", "{}");
      relay.set(Relay.Line.CUT);

      assertThat(weir.owner().refusal("list_databases", "{}"))
          .contains("cannot reach its control database")
          .doesNotContain("s3cr");

      relay.set(Relay.Line.OPEN);
      weir.owner().ask("list_databases", "{}");
      DatabaseServer.shared()
          .execute(
              "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename ="
                  + " 'ann'");

      weir.owner().ask("create_database", "{team: %s, name: 'shop'}", Company.OWNERS);
    }
  }

  @Test
  void onlyAsciiLettersChangeTheirCaseWhateverTheServersLocale() throws Exception {
    String uri = DatabaseServer.controlDatabase(folder).replaceFirst("/postgres\\?.*", "/accents");
    DatabaseServer.shared().execute("CREATE DATABASE accents TEMPLATE template0 LOCALE 'C.UTF-8'");
    try (TestWeir weir = new TestWeir(folder, Map.of("control_database", uri))) {
      Store store = weir.weir().store();
      store.write(control -> control.update("UPDATE teams SET description = 'École'"));

      for (String parameter : List.of("?", "?1")) {
        String query = "SELECT name FROM teams WHERE lower(description) = lower(" + parameter + ")";
        List<String> found =
            store.read(control -> control.list(row -> row.getString(1), query, "ÉCOLE"));
        assertThat(found).containsExactly("default");
      }
    }
  }

  private Finished weir(Object... arguments) {
    return WeirProcess.runHere(
        Stream.concat(Stream.of(arguments), Stream.of("-w", folder)).toArray());
  }
}
