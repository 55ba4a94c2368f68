package dev.weir.http;

import static dev.weir.http.Bakery.BASE;
import static dev.weir.http.Bakery.PROJECT;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.http.Site.Response;
import dev.weir.http.Site.Visitor;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class DatasetsOverMcpTest {
  private static final String RESULTS = "get_dataset_results_from_corner_bakery";
  private static final String LOAVES =
      "{name: %s, arguments: {dataset: 'loaves', parameters: {how_many: %s}, limit: 2}, _meta: %s}";

  @AutoClose private static Site site;
  private static String key;

  @BeforeAll
  static void serve(@TempDir Path folder) throws IOException {
    site = new Site(Bakery.in(folder, "optional", ""), Map.of());
    key = site.key("mia", AccessLevel.MEMBER);
  }

  @Test
  void aGuestHasTheDatasetToolsAlone() {
    Visitor guest = site.guest();

    assertThat(guest.mcp("tools/list", "{}").ok().at("/result/tools"))
        .map(tool -> tool.path("name").asString())
        .containsExactly(
            "get_data_catalog_from_corner_bakery",
            "get_dataset_parameters_from_corner_bakery",
            RESULTS);
    assertThat(guest.mcp("initialize", "{}").ok().at("/result/instructions").asString())
        .contains("Datasets")
        .doesNotContain("run_sql", "semantic");
    JsonNode others = site.holding(key).mcp("tools/list", "{}").ok().at("/result/tools");
    assertThat(
            others
                .valueStream()
                .map(tool -> tool.path("name").asString())
                .filter(name -> !name.endsWith("bakery")))
        .contains("run_sql")
        .allSatisfy(
            name ->
                assertThat(
                        guest
                            .mcp("tools/call", "{name: %s}", name)
                            .ok()
                            .at("/result/content/0/text")
                            .asString())
                    .startsWith("unknown_tool"));
    assertThat(
            guest
                .mcp("tools/call", LOAVES, RESULTS, 1, Map.of())
                .ok()
                .at("/result/structuredContent")
                .propertyNames())
        .contains("data")
        .doesNotContain("table_handle");
  }

  @Test
  void aBadCredentialIsNeverAGuest() {
    for (Visitor visitor :
        List.of(
            site.holding("sqrl-wrong"),
            site.holding("sqrl-wrong").with("Authorization", "Bearer " + key),
            site.guest().with("Authorization", "Bearer a.b.c"),
            site.guest().with("Authorization", "Bearer"),
            site.guest().with("Authorization", "Basic " + key))) {
      assertThat(visitor.mcp("tools/list", "{}").status()).isEqualTo(401);
      assertThat(visitor.get(BASE).error()).isEqualTo("401 invalid_authorization_token");
    }
    assertThat(
            site.holding(key)
                .with("Authorization", "Bearer wrong")
                .mcp("ping", "{}")
                .header("Applied-Username"))
        .isEqualTo("mia");
  }

  @ParameterizedTest
  @EnumSource
  void theProjectsPathTakesABearerKeyInEitherEra(Era era) throws Exception {
    try (Client mia = Client.overHttp(site.endpoint().resolve(PROJECT + "/mcp"), key, era)) {
      JsonNode answer = mia.answer(RESULTS, json("{dataset: 'my-shop', parameters: '{}'}"));

      assertThat(answer.path("data")).isEqualTo(json("[[1, 'mia', 'north']]"));
      assertThat(
              mia.answer(
                      "run_sql",
                      json(
                          "{sql: %s}", "SELECT who FROM " + answer.path("table_handle").asString()))
                  .path("rows")
                  .toString())
          .contains("mia");
      assertThat(mia.greeting().path("capabilities").propertyNames())
          .contains("tools", "resources");
      assertThat(mia.greeting().path("instructions").asString())
          .contains("Datasets")
          .hasSizeLessThan(2000);
      assertThat(mia.listTools())
          .filteredOn(tool -> tool.has("outputSchema"))
          .map(tool -> tool.path("name").asString())
          .containsExactly(RESULTS);
    }
  }

  @Test
  void theResourceIsTheCallersCatalog() {
    String read = "{uri: 'sqrl://data-catalog'}";
    JsonNode mias = site.holding(key).mcp("resources/read", read).ok().path("result");

    assertThat(mias.at("/contents/0/text").asString())
        .contains("my_shop")
        .doesNotContain("takings");
    assertThat(mias.path("cacheScope").asString()).isEqualTo("private");
    assertThat(site.guest().mcp("resources/read", read).raw().body())
        .contains("loaves")
        .doesNotContain("my_shop");
    assertThat(
            site.guest().mcp("resources/templates/list", "{}").ok().at("/result/resourceTemplates"))
        .isEqualTo(json("[]"));
  }

  @Test
  void theGuideAndItsPromptAreNotForGuests() {
    Map<String, String> requests =
        Map.of(
            "resources/list",
            "{}",
            "resources/read",
            "{uri: 'weir://guides/semantic-models'}",
            "prompts/list",
            "{}",
            "prompts/get",
            "{name: 'build_semantic_model'}");

    requests.forEach(
        (method, params) -> {
          assertThat(site.holding(key).mcp(method, params).ok().path("result").toString())
              .as(method)
              .contains("semantic");
          assertThat(site.guest().mcp(method, params).json().path("result").toString())
              .as(method)
              .doesNotContain("semantic");
        });
  }

  @Test
  void theFlagGivesEveryRowAsStructuredContentAndAPageAsText() {
    Visitor host = site.guest().with("X-Feature-Flags", "other, mcp-full-dataset-v1");
    Response plain = host.mcp("tools/call", LOAVES, RESULTS, 100_000, Map.of());
    Response events = host.mcp("tools/call", LOAVES, RESULTS, 100_000, Map.of("progressToken", 1));

    JsonNode result = plain.ok().path("result");
    assertThat(result.at("/structuredContent/data").size()).isEqualTo(100_000);
    assertThat(result.at("/structuredContent/data/99999")).isEqualTo(json("[100000, 99999]"));
    assertThat(Json.MAPPER.readTree(result.at("/content/0/text").asString()).path("data"))
        .isEqualTo(json("[[1, 0], [2, 1]]"));
    assertThat(events.raw().body().endsWith("event: message\ndata: " + plain.raw().body() + "\n\n"))
        .isTrue();
    assertThat(
            host.mcp("tools/call", LOAVES, RESULTS, 100_001, Map.of())
                .ok()
                .at("/result/content/0/text")
                .asString())
        .startsWith("dataset_result_too_large");
  }

  @Test
  void bothSpellingsOfAConfigurableAreABadRequest() {
    assertThat(
            site.holding(key)
                .with("x-config-money-unit", "a")
                .with("x-config-money_unit", "b")
                .mcp("tools/call", LOAVES, RESULTS, 1, Map.of())
                .error())
        .isEqualTo("400 duplicate_configurable");
  }

  @Test
  void whereSignInIsRequiredAGuestLearnsOnlyHowToLogIn(@TempDir Path folder) throws IOException {
    try (Site closed = new Site(Bakery.in(folder, "required", ""), Map.of())) {
      Visitor guest = closed.guest();
      Response challenge =
          guest.send("POST", PROJECT + "/mcp", "{jsonrpc: '2.0', id: 1, method: 'tools/list'}");
      String metadata = "/.well-known/oauth-protected-resource" + PROJECT + "/mcp";

      assertThat(List.of(challenge.status(), guest.mcp("initialize", "{}").status()))
          .containsOnly(401);
      assertThat(challenge.header("WWW-Authenticate")).contains(metadata);
      assertThat(guest.get(metadata).ok().path("resource").asString())
          .isEqualTo(closed.endpoint().resolve(PROJECT + "/mcp").toString());
      for (String path :
          List.of(
              "/data-catalog",
              "/parameters",
              "/dataset/loaves",
              "/dataset/loaves/parameters",
              "/dataset/pies",
              "/query-result",
              "/compiled-models/loaves")) {
        assertThat(guest.get(BASE + path).error()).as(path).isEqualTo("401 user_required");
      }
      assertThat(guest.get(PROJECT + "/openapi.json").ok().path("paths").propertyNames())
          .containsExactly(BASE, Site.AUTH + "/login", Site.AUTH + "/logout");
      closed.holding(closed.key("mia", AccessLevel.MEMBER)).get(BASE + "/data-catalog").ok();
    }
  }

  @Test
  void withTheToolsetOffThereAreNoGuestsAndNoRoutes(@TempDir Path folder) throws IOException {
    try (Site off = new Site(Bakery.in(folder, "optional", ""), Map.of("toolsets", "scratch"))) {
      assertThat(off.guest().mcp("tools/list", "{}").status()).isEqualTo(401);
      assertThat(off.guest().get(BASE).status()).isEqualTo(404);
    }
  }
}
