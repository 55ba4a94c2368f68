package dev.weir.load;

import static dev.weir.testing.Agent.json;

import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.grids.CountingZarr;
import dev.weir.store.Store;
import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// A workspace with two teams that own a ledger each, two that have a governed share of one region,
/// a datasets project and a grid.
final class Organisation implements AutoCloseable {
  static final String GRID = "counting.zarr";
  static final int GRID_CELLS = 320;
  static final double GRID_STEP = 0.125;

  /// @param region the only one that a share lets them see
  record User(String name, String key, Ledger ledger, Optional<String> region) {}

  private static final String MODEL =
      """
      {name: 'trade', description: 'Trade.', ai_context: 'Ask.',
       datasets: [
         {name: 'SALE', source: 'l.retail.sales', fields: [{name: 'amount', expression: 'amount'},
           {name: 'region', expression: 'region', dimension: {}},
           {name: 'product', expression: 'product', dimension: {}}]},
         {name: 'PRODUCT', source: 'l.retail.products', primary_key: ['product'], fields: [
           {name: 'product', expression: 'product'},
           {name: 'category', expression: 'category', dimension: {}}]}],
       relationships: [{name: 'of', from: 'SALE', to: 'PRODUCT', from_columns: ['product'], to_columns: ['product']}],
       metrics: [{name: 'revenue', description: 'Unit: euro.', expression: 'SUM(SALE.amount)'}]}
      """;
  private static final String PROJECT =
      """
      project_variables: {name: firm, major_version: 1, auth_type: required}
      parameters:
        - type: NumberParameter
          factory: CreateSimple
          arguments: {name: count, label: Count, min_value: 0, max_value: 1000000000000000}
      datasets: [{name: mine}, {name: everyones}]
      """;
  private static final String SUM =
      "SELECT %s AS who, sum(range) AS total FROM range({{ prms.count.get_selected_value() | int"
          + " }})";

  private final TestWeir operator;
  private final Store store;
  private final List<User> users = new ArrayList<>();
  private final List<Ledger> ledgers = new ArrayList<>();
  private final String monitorsKey;

  Organisation(Path folder) throws IOException, InterruptedException {
    operator = new TestWeir(Files.createDirectories(folder));
    store = operator.weir().store();
    own("shop", 0, "ana", "ben");
    own("vault", 1_000_000, "cas", "dirk");
    share("north", "eva", "fay");
    share("south", "gus", "hal");
    monitorsKey = key("monitor", List.of(), true);

    Files.writeString(folder.resolve("squirrels.yml"), PROJECT);
    Path models = Files.createDirectories(folder.resolve("models/federates"));
    Files.writeString(models.resolve("mine.sql"), SUM.formatted("{{ user.username | quote }}"));
    Files.writeString(models.resolve("everyones.sql"), SUM.formatted("'all'"));
    new CountingZarr(GRID_CELLS, GRID_CELLS, 32, "EPSG:4326", 0, 0, GRID_STEP)
        .write(folder.resolve(GRID));
  }

  List<User> users() {
    return users;
  }

  List<Ledger> ledgers() {
    return ledgers;
  }

  String monitorsKey() {
    return monitorsKey;
  }

  void publish(Ledger ledger, JsonNode model) {
    operator
        .owner()
        .ask(
            "publish_semantic_model",
            Errands.in(ledger, "name: %s, model: %s"),
            model.path("name"),
            model);
  }

  private void own(String name, long leastAmount, String... members)
      throws IOException, InterruptedException {
    String team = new Teams(store).create(name, "").id();
    JsonNode database = operator.owner().ask("create_database", "{team: %s, name: %s}", team, name);
    Ledger ledger = new Ledger(operator, database.path("id").asString(), leastAmount);
    ledgers.add(ledger);
    publish(ledger, json(MODEL));
    join(team, ledger, Optional.empty(), members);
  }

  private void share(String region, String... members) {
    String team = new Teams(store).create(region, "").id();
    operator
        .owner()
        .ask(
            "create_share",
            """
            {database: %s, name: %s, recipient_team: %s, governed_only: true,
             objects: [{kind: 'semantic-model', namespace: ['retail'], name: 'trade'}],
             dimensions: ['SALE.region', 'SALE.product', 'PRODUCT.category'],
             row_filters: [{field: 'SALE.region', op: '=', value: %s}]}
            """,
            ledgers.getFirst().database(),
            region,
            team,
            region);
    join(team, ledgers.getFirst(), Optional.of(region), members);
  }

  private void join(String team, Ledger ledger, Optional<String> region, String... members) {
    for (String name : members) {
      users.add(
          new User(
              name, key(name, List.of(new Teams.Seat(team, Role.READER)), false), ledger, region));
    }
  }

  private String key(String name, List<Teams.Seat> seats, boolean isPlatformAdmin) {
    return new Keys(store)
        .create(
            new Users(store)
                .add(new Users.NewUser(name, seats, AccessLevel.MEMBER, isPlatformAdmin)));
  }

  @Override
  public void close() {
    operator.close();
  }
}
