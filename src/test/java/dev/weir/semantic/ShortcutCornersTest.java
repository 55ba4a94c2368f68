package dev.weir.semantic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.access.AccessLevel;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.semantic.duckdb.Shortcuts;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.wiring.Door;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Values and formulas at which aggregating in two steps could go wrong.
class ShortcutCornersTest {
  @TempDir private static Path folder;
  @AutoClose private static Shop shop;
  @AutoClose private static TestWeir plain;
  @AutoClose private static TestWeir quick;

  @BeforeAll
  static void load() throws Exception {
    shop = new Shop(folder);
    Random random = new Random(3);
    List<String> times =
        List.of(
            "1969-12-31T23:59:59.999999",
            "1969-12-01T00:00:00",
            "1970-01-01T00:00:00",
            "0001-01-01T00:00:00",
            "1582-10-10T12:00:00",
            "9999-12-31T23:59:59");
    List<String> deltas = List.of("-0.25", "0.25", "1.5", "NaN", "");
    StringBuilder moves =
        new StringBuilder(
            "origin:int, target:int, at:timestamptz, day:date, delta:double, units:int");
    for (int row = 0; row < 50_000; row++) {
      String time = times.get(random.nextInt(times.size()));
      moves.append(
          "\n%d,%d,%sZ,%s,%s,%s"
              .formatted(
                  random.nextInt(4),
                  random.nextInt(3),
                  time,
                  time.substring(0, 10),
                  deltas.get(random.nextInt(deltas.size())),
                  time.startsWith("1970") ? "" : random.nextInt(5)));
    }
    shop.load("moves", moves.toString());
    shop.load("places", "id:int, name:string, parent:int\n0,a,1\n1,b,2\n2,c,");
    shop.publish(
        Shop.model(
            """
            datasets: %s, metrics: %s, relationships: [
              {name: 'leaves', from: 'MOVE', to: 'ORIGIN', from_columns: ['origin'], to_columns: ['id']},
              {name: 'reaches', from: 'MOVE', to: 'TARGET', from_columns: ['target'], to_columns: ['id']},
              {name: 'lies_in', from: 'ORIGIN', to: 'PARENT', from_columns: ['parent'], to_columns: ['id']}]
            """,
            List.of(
                Shop.dataset(
                    "MOVE",
                    "moves",
                    List.of(),
                    "at = \"at\"",
                    "day",
                    "band = ROUND(delta)",
                    "unit = 'month'",
                    "one = 1"),
                Shop.dataset("ORIGIN", "places", List.of("id"), "name"),
                Shop.dataset("TARGET", "places", List.of("id"), "name"),
                Shop.dataset("PARENT", "places", List.of("id"), "name")),
            Shop.formulas(
                "moves = COUNT(MOVE.origin)",
                "bulk = COUNT_IF(MOVE.units > 2)",
                "none = COUNT_IF(MOVE.units > 2) FILTER (WHERE MOVE.units > 9)",
                "mean = AVG(MOVE.units) FILTER (WHERE MOVE.target = 1)",
                "spread = VAR_SAMP(MOVE.units) FILTER (WHERE MOVE.units > 9)",
                "most = MAX(MOVE.delta)",
                "total = SUM(MOVE.delta)",
                "labels = COUNT(DISTINCT CAST(ROUND(MOVE.delta) AS VARCHAR))",
                "later = COUNT(DISTINCT DATEADD('month', 1, MOVE.day))",
                "months = COUNT(DISTINCT DATE_TRUNC('month', MOVE.day))")));
    plain = new TestWeir(folder, Map.of("disabled_shortcuts", "cache,rollups,early_aggregation"));
    quick = new TestWeir(folder, Map.of("disabled_shortcuts", "cache"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metrics: ['moves'], dimensions: [{field: 'MOVE.band'}]",
        "metrics: ['labels'], dimensions: [{field: 'ORIGIN.name'}, {field: 'TARGET.name'}, {field:"
            + " 'MOVE.day'}]",
        "metrics: ['later']",
        "metrics: ['months']",
        "metrics: ['bulk', 'none', 'mean', 'spread', 'most'], dimensions: [{field: 'MOVE.at',"
            + " grain: 'month'}]",
        "metrics: ['bulk', 'none', 'mean', 'spread', 'total'], filters: [{field: 'ORIGIN.name', op:"
            + " '=', value: 'z'}]",
        "metrics: ['moves'], dimensions: [{field: 'MOVE.at', grain: 'week'}, {field: 'MOVE.day',"
            + " grain: 'year'}]",
        "metrics: ['moves'], dimensions: [{field: 'MOVE.at', grain: 'day'}], time_zone:"
            + " 'America/St_Johns'",
        "metrics: ['moves'], filters: [{field: 'MOVE.at', op: '<', value: '1970-01-01'}, {field:"
            + " 'MOVE.day', op: '>', value: '1582-09-30'}]",
        "metrics: ['moves'], dimensions: [{field: 'MOVE.one'}], filters: [{field: 'MOVE.at', op:"
            + " '=', value: '1999-01-01T01:02:03'}]",
        "metrics: ['moves'], dimensions: [{field: 'ORIGIN.name'}, {field: 'TARGET.name'}, {field:"
            + " 'PARENT.name'}]",
        "metrics: ['bulk'], dimensions: [{field: 'TARGET.name'}], filters: [{field: 'PARENT.name',"
            + " op: 'is_null'}]"
      })
  void anAnswerIsTheSameBeforeAndAfterItsRollUpsAreBuilt(String question) {
    JsonNode expected = rows(plain, question);
    assertThat(rows(quick, question)).isEqualTo(expected);
    rest();
    long before = rolledUp();
    assertThat(rows(quick, question)).isEqualTo(expected);
    assertThat(rolledUp()).isGreaterThan(before);
  }

  @Test
  void aShareGetsItsOwnRowsFromTheOwnersRollUpsAndTheOwnerAllOfThem() {
    Store store = quick.weir().store();
    String team = new Teams(store).create("partners", "").id();
    Caller ben =
        new Users(store)
            .add(
                new Users.NewUser(
                    "ben", List.of(new Teams.Seat(team, Role.READER)), AccessLevel.MEMBER, false));
    quick
        .owner()
        .ask(
            "create_share",
            """
            {database: %s, name: 'from-a', recipient_team: %s, governed_only: true, dimensions: ['TARGET.name'],
             objects: [{kind: 'semantic-model', namespace: ['retail'], name: 'm'}],
             row_filters: [{field: 'ORIGIN.name', op: '=', value: 'a'}]}
            """,
            shop.database(),
            team);
    String question = "metrics: ['moves'], dimensions: [{field: 'TARGET.name'}]";
    JsonNode all = rows(plain, question);
    JsonNode permitted =
        rows(plain, question + ", filters: [{field: 'ORIGIN.name', op: '=', value: 'a'}]");
    Agent recipient = quick.agent(ben, Door.HTTP);

    for (int round = 0; round < 2; round++) {
      assertThat(rows(recipient, question)).isEqualTo(permitted).isNotEqualTo(all);
      rest();
      assertThat(rows(quick, question)).isEqualTo(all);
    }
    long before = rolledUp();
    assertThat(rows(recipient, question)).isEqualTo(permitted);
    assertThat(rolledUp()).isGreaterThan(before);
  }

  @Test
  void anotherModelOfTheSameTablesKeepsItsOwnJoins() throws Exception {
    shop.publish(
        Shop.model(
                """
                datasets: %s, metrics: %s, relationships: [
                  {name: 'leaves', from: 'MOVE', to: 'ORIGIN', from_columns: ['target'], to_columns: ['id']}]
                """,
                List.of(
                    Shop.dataset("MOVE", "moves", List.of(), "units"),
                    Shop.dataset("ORIGIN", "places", List.of("id"), "name")),
                Shop.formulas("moves = COUNT(MOVE.origin)"))
            .put("name", "swapped"));
    String question = "metrics: ['moves'], dimensions: [{field: 'ORIGIN.name'}]";
    JsonNode byOrigin = rows(quick, question);
    rest();
    long before = rolledUp();

    assertThat(
            quick
                .owner()
                .ask("query_semantic_model", shop.in("model: 'swapped', " + question))
                .path("rows"))
        .isEqualTo(rows(plain, question.replace("ORIGIN", "TARGET")))
        .isNotEqualTo(byOrigin);
    assertThat(rolledUp()).isGreaterThan(before);
  }

  private static void rest() {
    await().atMost(Duration.ofMinutes(2)).until(quick.weir().engine().pauses()::isDone);
  }

  private static long rolledUp() {
    return quick.weir().shortcuts().taken(Shortcuts.Kind.ROLLUPS);
  }

  private static JsonNode rows(TestWeir weir, String question) {
    return rows(weir.owner(), question);
  }

  private static JsonNode rows(Agent agent, String question) {
    return agent.ask("query_semantic_model", shop.in("model: 'm', " + question)).required("rows");
  }
}
