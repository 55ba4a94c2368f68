package dev.weir.http;

import static dev.weir.http.Bakery.BASE;
import static dev.weir.http.Bakery.PROJECT;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.http.Site.Response;
import dev.weir.http.Site.Visitor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RestApiTest {
  private static final String PRICES = BASE + "/dataset/price-list";
  private static final String LOAVES = BASE + "/dataset/loaves";

  @AutoClose private static Site site;
  private static Visitor guest;
  private static Visitor member;
  private static Visitor admin;

  @BeforeAll
  static void serve(@TempDir Path folder) throws IOException {
    site =
        new Site(
            Bakery.in(folder, "optional", "SQRL_DATASETS__MAX_ROWS_OUTPUT=1500"),
            Map.of("allowed_origins", "https://studio.example"));
    guest = site.guest();
    member = site.holding(site.key("mia", AccessLevel.MEMBER));
    admin = site.holding(site.key("ada", AccessLevel.ADMIN));
  }

  @Test
  void describesTheProjectWithPathsThatWork() {
    JsonNode about = guest.get(BASE).ok();

    assertThat(about)
        .isEqualTo(
            json(
                """
                {name: 'corner_bakery', version: 'v2', label: 'Corner Bakery', description: 'Bread', elevated_access_level: 'admin',
                 mcp_server_path: [%s, '/mcp'], swagger_path: %s, redoc_path: %s, openapi_path: %s, squirrels_version: '0.6.0'}
                """,
                PROJECT + "/mcp",
                PROJECT + "/docs",
                PROJECT + "/redoc",
                PROJECT + "/openapi.json"));
    for (String path : List.of("swagger_path", "redoc_path", "openapi_path")) {
      assertThat(guest.get(about.path(path).asString()).status()).isEqualTo(200);
    }
    assertThat(guest.get(BASE + "/").ok()).isEqualTo(about);
  }

  @Test
  void theCatalogShowsHowTheProjectIsMadeOnlyToTheElevated() {
    JsonNode plain = member.get(BASE + "/data-catalog").ok();
    JsonNode full = admin.get(BASE + "/data-catalog").ok();

    assertThat(plain.path("datasets").findValuesAsString("result_path"))
        .containsExactly(PRICES, LOAVES, BASE + "/dataset/my-shop");
    assertThat(plain.at("/datasets/0/parameters_path").asString())
        .isEqualTo(PRICES + "/parameters");
    for (String part : List.of("dashboards", "connections", "models", "lineage", "configurables")) {
      assertThat(plain.path(part)).as(part).isEqualTo(json("[]"));
    }
    assertThat(full.path("models"))
        .map(model -> model.path("name").asString())
        .contains("prices", "total", "takings");
    assertThat(full.at("/lineage/0").propertyNames()).containsExactly("type", "source", "target");
    assertThat(full.at("/configurables/0").propertyNames())
        .containsExactlyInAnyOrder("name", "default", "label", "description");
  }

  @Test
  void givesAllParametersOrThoseBelowASelection() {
    assertThat(names(guest.get(BASE + "/parameters")))
        .containsExactly("kind", "item", "how_many", "day", "month");
    assertThat(names(guest.get(PRICES + "/parameters")))
        .containsExactly("kind", "item", "day", "month");
    for (String path : List.of(BASE + "/parameters", PRICES + "/parameters")) {
      JsonNode cakes = guest.get(path + "?kind=cake").ok();
      assertThat(cakes.at("/parameters/1/options").findValuesAsString("id"))
          .containsExactly("tart");
      assertThat(guest.send("POST", path, "{kind: 'cake'}").ok()).isEqualTo(cakes);
      assertThat(guest.get(path + "?kind=cake&day=2025-02-02&x_parent_param=kind").ok())
          .isEqualTo(cakes);
      assertThat(guest.get(path + "?kind=cake&day=2025-02-02").status()).isEqualTo(400);
      assertThat(guest.get(path + "?x_parent_param=item").ok().at("/parameters/0/selected_ids"))
          .isEqualTo(json("[]"));
    }
  }

  @Test
  void takesSelectionsFromTheQueryOrTheBody() {
    JsonNode both =
        json("[{_row_num: 1, item: 'rye', cents: 310}, {_row_num: 2, item: 'spelt', cents: 420}]");

    assertThat(guest.get(PRICES + "?item=rye&item=spelt").ok().path("data")).isEqualTo(both);
    assertThat(guest.sendRaw("POST", PRICES, "").ok().path("data")).isEqualTo(both);
    assertThat(
            guest
                .send(
                    "POST",
                    BASE + "/dataset/price_list?x_orientation=ROWS",
                    "{item: ['spelt'], x_sql_query: null}")
                .ok()
                .path("data"))
        .isEqualTo(json("[[1, 'spelt', 420]]"));
    assertThat(
            guest
                .get(
                    PRICES
                        + "?x_orientation=columns&x_sql_query=SELECT+max(cents)+AS+%22%C3%B8%22+FROM+result")
                .ok()
                .path("data"))
        .isEqualTo(json("{_row_num: [1], 'ø': [420]}"));
  }

  @Test
  void pagesWithinTheOutputCapAndBeyondTheCapForAgents() {
    assertThat(guest.get(LOAVES + "?how-many=2000").ok().path("data")).hasSize(1000);
    assertThat(guest.get(LOAVES + "?how_many=2000&x_offset=1999&x_limit=5000").ok().path("data"))
        .isEqualTo(json("[{_row_num: 2000, loaf: 1999}]"));
    assertThat(guest.get(LOAVES + "?how_many=2000&x_limit=1500").ok().path("data")).hasSize(1500);
    assertThat(guest.get(LOAVES + "?how_many=2000&x_limit=1501").error())
        .isEqualTo("413 dataset_result_too_large");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /dataset/price-list?kind=pie                    | 400 invalid_parameter_selection
          /dataset/price-list?knid=cake                   | 400 invalid_parameter_selection
          /dataset/price-list?x_limt=1                    | 400 invalid_parameter_selection
          /dataset/price-list?month=soon                  | 400 invalid_parameter_selection
          /dataset/price-list?x_sql_query=FROM+prices     | 400 invalid_sql_query
          /dataset/price-list?x_orientation=table         | 400 invalid_orientation
          /dataset/price-list?x_offset=-1                 | 400 invalid_offset
          /dataset/price-list?x_limit=-1                  | 400 invalid_limit
          /dataset/my-shop                                | 403 unauthorized_access_to_dataset
          /dataset/takings/parameters                     | 403 unauthorized_access_to_dataset
          /dataset/pies                                   | 404 dataset_not_found
          /dataset/pies/parameters                        | 404 dataset_not_found
          /dashboards                                     | 404 not_found
          /build                                          | 405 method_not_allowed
          /dataset/price-list?day=1.2.2025                | 422 validation_error
          /dataset/loaves?how_many=some                   | 422 validation_error
          /dataset/loaves?x_limit=1.5                     | 422 validation_error
          /dataset/loaves?x_limit=1&x_limit=2             | 422 validation_error
          /dataset/loaves?x_offset=99999999999999999999   | 422 validation_error
          /dataset/loaves?x_sql_query=%ff                 | 422 validation_error
          /data-catalog?kind=cake                         | 422 validation_error
          """)
  void refusesWithSquirrelsStatusAndCode(String path, String error) {
    assertThat(guest.get(BASE + path).error()).isEqualTo(error);
  }

  @Test
  void refusesABodyThatIsMalformedAmbiguousOrTooLarge() {
    for (String body :
        List.of(
            "{", "[]", "{} {}", "{\"kind\": \"cake\", \"kind\": \"bread\"}", "[".repeat(100_000))) {
      assertThat(guest.sendRaw("POST", PRICES, body).error()).isEqualTo("422 validation_error");
    }
    assertThat(guest.send("POST", PRICES + "?kind=bread", "{kind: 'cake'}").error())
        .isEqualTo("422 validation_error");
    assertThat(guest.sendRaw("POST", PRICES, " ".repeat(2 << 20) + "{}").error())
        .isEqualTo("413 too_large");
  }

  @Test
  void namesEachRequestAndItsUser() {
    Response answered = member.get(BASE + "/dataset/my-shop");
    Response refused = member.get(BASE + "/dataset/takings");

    assertThat(answered.ok().at("/data/0/who").asString()).isEqualTo("mia");
    assertThat(List.of(answered, refused, guest.get(PRICES)))
        .map(each -> each.header("Applied-Username"))
        .containsExactly("mia", "mia", "");
    assertThat(List.of(answered, refused, guest.get(BASE + "/nothing")))
        .map(each -> each.header("X-Request-ID"))
        .doesNotContain("none")
        .doesNotHaveDuplicates();
  }

  @Test
  void theElevatedBuildAndThenSetConfigurables() {
    String takings = BASE + "/dataset/takings?x_orientation=rows";
    assertThat(admin.get(takings).error()).isEqualTo("409 dependent_data_model_not_found");
    assertThat(member.sendRaw("POST", BASE + "/build", "").status()).isEqualTo(403);
    assertThat(admin.get(takings).status()).isEqualTo(409);

    admin.sendRaw("POST", BASE + "/build", "").ok();

    assertThat(admin.get(takings).ok().path("data")).isEqualTo(json("[[1, 980, 'EUR']]"));
    Visitor swiss = admin.with("X-Config-Money-Unit", "CHF");
    assertThat(swiss.get(takings).ok().path("data")).isEqualTo(json("[[1, 980, 'CHF']]"));
    assertThat(swiss.with("x-config-money_unit", "DKK").get(takings).error())
        .isEqualTo("400 duplicate_configurable");
  }

  @Test
  void theElevatedQueryAndCompileModels() {
    String query = BASE + "/query-result";
    String compiled = BASE + "/compiled-models/price-list";

    assertThat(
            admin
                .send("POST", query, "{x_sql_query: 'SELECT item FROM price_list', kind: 'cake'}")
                .ok()
                .path("data"))
        .isEqualTo(json("[{_row_num: 1, item: 'tart'}]"));
    assertThat(admin.send("POST", query, "{x_sql_query: %s}", "FROM read_text('.env')").error())
        .isEqualTo("400 invalid_sql_query");
    assertThat(admin.get(query).status()).isEqualTo(400);
    JsonNode sql = admin.get(compiled + "?item=rye").ok();
    assertThat(sql.propertyNames()).containsExactly("language", "definition", "placeholders");
    assertThat(sql.path("definition").asString()).contains("IN ('rye')");
    assertThat(admin.get(BASE + "/compiled-models/pies").status()).isEqualTo(404);
    for (Visitor other : List.of(guest, member)) {
      for (String path :
          List.of(query + "?x_sql_query=SELECT+1", compiled, BASE + "/compiled-models/pies")) {
        assertThat(other.get(path).error()).isEqualTo("403 forbidden");
      }
    }
  }

  @Test
  void openApiListsOnlyWhatTheCallerMayUse() {
    String document = PROJECT + "/openapi.json";

    assertThat(guest.get(document).raw().body())
        .contains(PRICES, "/login")
        .doesNotContain("my-shop", "takings", "/build", "auth/api-key", "user-management");
    assertThat(member.get(document).raw().body())
        .contains("my-shop", "auth/api-key")
        .doesNotContain("takings", "/build", "user-management");
    assertThat(admin.get(document).raw().body())
        .contains("takings", "/build", "/query-result")
        .doesNotContain("user-management");
    assertThat(guest.get(document).ok().path("paths").path(LOAVES).at("/get/parameters"))
        .map(each -> each.path("name").asString())
        .containsExactly("x_sql_query", "x_orientation", "x_offset", "x_limit", "how_many");
  }

  @Test
  void everyReadThatOpenApiOffersAGuestWorks() {
    JsonNode paths = guest.get(PROJECT + "/openapi.json").ok().path("paths");

    assertThat(
            paths
                .propertyStream()
                .filter(path -> path.getValue().has("get"))
                .map(Map.Entry::getKey))
        .hasSize(8)
        .allSatisfy(path -> guest.get(path).ok());
  }

  @Test
  void swaggerUiComesWhollyFromThisServer() {
    Response page = guest.get(PROJECT + "/docs");

    assertThat(page.header("Content-Security-Policy")).startsWith("default-src 'self'");
    assertThat(
            Pattern.compile("(?:src|href)=\"(?!data:)([^\"]+)")
                .matcher(page.raw().body())
                .results()
                .map(link -> link.group(1)))
        .hasSize(3)
        .allSatisfy(link -> assertThat(guest.get(link).status()).isEqualTo(200));
    assertThat(guest.get(PROJECT + "/docs/swagger-ui-bundle.js").raw().body())
        .contains("SwaggerUIBundle");
    assertThat(guest.get(PROJECT + "/docs/docs.html").status()).isEqualTo(404);
  }

  @Test
  void onlyPagesOfAllowedOriginsMayCall() {
    Visitor studio = member.with("Origin", "https://studio.example");
    Response preflight =
        studio.with("Access-Control-Request-Headers", "x-api-key").sendRaw("OPTIONS", PRICES, "");
    Response other = member.with("Origin", "https://other.example").get(PRICES);

    assertThat(preflight.status()).isEqualTo(204);
    assertThat(preflight.header("Access-Control-Allow-Headers")).isEqualTo("x-api-key");
    assertThat(studio.get(PRICES).header("Access-Control-Allow-Origin"))
        .isEqualTo("https://studio.example");
    assertThat(other.status()).isEqualTo(403);
    assertThat(other.header("Access-Control-Allow-Origin")).isEqualTo("none");
  }

  private static List<String> names(Response parameters) {
    return parameters.ok().path("parameters").findValuesAsString("name");
  }
}
