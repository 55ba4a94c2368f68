package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.semantic.Shop.model;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import dev.weir.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PublishingTest {
  private static final String PUBLISH = "publish_semantic_model";

  @AutoClose private Shop shop;
  private Path folder;

  @BeforeAll
  void load(@TempDir Path folder) throws Exception {
    this.folder = folder;
    shop = new Shop(folder);
    shop.load("items", "id:int, price:int\n1,10\n2,20");
  }

  private static ObjectNode counting(String metric) {
    return model(
        "datasets: [%s], metrics: %s",
        dataset("ITEM", "items", List.of("id"), "id", "price"), formulas("total = " + metric));
  }

  private JsonNode total(String model) {
    return shop.ask("query_semantic_model", "model: %s, metrics: ['total']", model).at("/rows/0/0");
  }

  @Test
  void replacingNeedsTheCurrentVersionAndTakesEffectAtOnce() {
    assertThat(
            shop.refusal(
                PUBLISH, "name: 'life', model: %s, entity_version: 1", counting("COUNT(*)")))
        .contains("not_found", "life", "entity_version");
    assertThat(
            shop.ask(PUBLISH, "name: 'life', model: %s", counting("COUNT(*)"))
                .get("action")
                .asString())
        .isEqualTo("created");
    assertThat(total("life").asInt()).isEqualTo(2);
    assertThat(shop.refusal(PUBLISH, "name: 'life', model: %s", counting("SUM(price)")))
        .contains("conflict", "version 1", "describe_semantic_model", "entityVersion");

    String seen =
        shop.ask("describe_semantic_model", "model: 'life'").get("entityVersion").asString();
    JsonNode updated =
        shop.ask(
            PUBLISH,
            "name: 'life', model: %s, entity_version: %s",
            json("{version: '0.1.1', semantic_model: [%s]}", counting("SUM(price)")).toString(),
            seen);

    assertThat(List.of(updated.get("action"), updated.get("entityVersion")))
        .map(JsonNode::asString)
        .containsExactly("updated", "2");
    assertThat(total("life").asInt()).isEqualTo(30);
    assertThat(
            shop.refusal(
                PUBLISH, "name: 'life', model: %s, entity_version: 1", counting("COUNT(*)")))
        .startsWith("conflict");
  }

  @Test
  void authorsWhoPublishAtOnceLoseNoneOfEachOthersMetrics() throws InterruptedException {
    shop.ask(PUBLISH, "name: 'joint', model: %s", counting("COUNT(*)"));
    List<String> added = IntStream.range(0, 12).mapToObj(number -> "added" + number).toList();

    try (ExecutorService authors = Executors.newFixedThreadPool(6)) {
      assertThat(
              authors.invokeAll(
                  added.stream()
                      .<Callable<String>>map(metric -> () -> addMetric("joint", metric))
                      .toList()))
          .map(Future::resultNow)
          .as("the versions that they made")
          .doesNotHaveDuplicates();
    }

    JsonNode joint = shop.ask("describe_semantic_model", "model: 'joint'");
    assertThat(joint.at("/queryable/metrics").propertyNames()).containsAll(added).hasSize(13);
    assertThat(joint.path("entityVersion").asString()).isEqualTo("13");
  }

  /// Reads, adds and publishes, until nobody has come between. Returns the version that it made.
  private String addMetric(String model, String metric) {
    while (true) {
      JsonNode seen =
          shop.ask("describe_semantic_model", "model: %s, include_definition: true", model);
      JsonNode document = Json.MAPPER.readTree(seen.path("definition").asString());
      ((ArrayNode) document.findValue("metrics"))
          .add(json("{name: %s, expression: 'COUNT(*)', description: 'Unit: items.'}", metric));
      Outcome outcome =
          shop.attempt(
              PUBLISH,
              "name: %s, model: %s, entity_version: %s",
              model,
              document,
              seen.path("entityVersion"));
      if (outcome instanceof Outcome.Answer(String answer)) {
        return Json.MAPPER.readTree(answer).path("entityVersion").asString();
      }
      assertThat(outcome)
          .isInstanceOfSatisfying(
              Outcome.Refused.class, refused -> assertThat(refused.text()).startsWith("conflict"));
    }
  }

  @Test
  void deletingNeedsTheExactNameAndLeavesNothingRemembered() {
    shop.ask(PUBLISH, "name: 'brief', model: %s", counting("COUNT(*)"));
    assertThat(total("brief").asInt()).isEqualTo(2);
    assertThat(shop.refusal("delete_semantic_model", "name: 'brief', confirm_name: 'Brief'"))
        .contains("exact name");
    assertThat(shop.ask("list_semantic_models", "").get("semanticModels"))
        .contains(json("{name: 'brief', namespace: ['retail']}"));

    assertThat(shop.ask("delete_semantic_model", "name: 'brief', confirm_name: 'brief'"))
        .isEqualTo(json("{deleted: true, name: 'brief', namespace: ['retail']}"));

    assertThat(shop.refusal("describe_semantic_model", "model: 'brief'"))
        .contains("not_found", "list_semantic_models");
    shop.ask(PUBLISH, "name: 'brief', model: %s", counting("MAX(price)"));
    assertThat(total("brief").asInt()).isEqualTo(20);
  }

  @Test
  void allErrorsComeInOneMessageAndNothingIsStored() {
    JsonNode broken =
        json(
            """
            {datasets: [
               {name: 'A', source: 'retail.items', primary_key: ['nope'], fields: [{name: 'x', expression: {dialects: [{dialect: 'MDX', expression: 'x'}]}}]},
               {name: 'B', source: 'l.retail.items', primary_keys: ['id'], fields: [{name: 'cost', expression: 'prise', dimension: true, datatype: 'Money'}]},
               {name: 'B', source: 'l.retail.items'}, {name: '1st', source: 'l.retail.items'}],
             relationships: [{name: 'r', from: 'B', to: 'C', from_columns: ['id', 'gone'], to_columns: ['id']}],
             metrics: [{name: 'n', expression: 'COUNT(*)'}, {name: 'n', description: 'Again.', expression: 'COUNT(*)'}]}\
            """);

    assertThat(shop.refusal(PUBLISH, "name: 'broken', model: %s", broken))
        .contains(
            "invalid_model",
            "no name",
            "model has no description",
            "ai_context.instructions",
            "three parts",
            "names 'nope'",
            "'A.x' has no usable expression",
            "Did you mean 'primary_key'",
            "'prise', which is not a column of the table",
            "Did you mean 'price'",
            "'dimension' must be",
            "'Money'",
            "dataset 'B' is repeated",
            "'B' has no fields",
            "'1st' needs a name",
            "unknown dataset 'C'",
            "as many from_columns",
            "names 'gone'",
            "'n' has no description",
            "metric 'n' is repeated");
    assertThat(shop.refusal("describe_semantic_model", "model: 'broken'")).startsWith("not_found");
  }

  @Test
  void whatOnlyLimitsAModelIsAWarning() {
    JsonNode weak =
        model(
            "owner_team: 'x', datasets: [%s, %s], relationships: [{name: 'r', from: 'GONE', to:"
                + " 'ITEM', from_columns: ['id'], to_columns: ['price']}], metrics: %s",
            dataset("ITEM", "items", List.of("id"), "id", "price"),
            dataset("GONE", "gone", List.of(), "id"),
            formulas(
                "flat = ITEM.price",
                "reads = MAX(read_text('x'))",
                "typo = SUM(ITEM.prise)",
                "lost = COUNT(GONE.id)",
                "total = SUM(ITEM.price)"));

    assertThat(shop.ask(PUBLISH, "name: 'weak', model: %s", weak).get("warnings").toString())
        .contains(
            "'owner_team'",
            "time, grain, missing values, owner, refresh, classification",
            "'ITEM' has no description",
            "lakehouse.retail.gone, which is missing",
            "will not follow relationship 'r'",
            "'flat' is no aggregate",
            "the function read_text",
            "'typo' reads 'prise'");
    assertThat(total("weak").asInt()).isEqualTo(30);
    assertThat(shop.refusal("query_semantic_model", "model: 'weak', metrics: ['lost']"))
        .contains("table_not_readable", "retail.gone");
  }

  @Test
  void onlyAWriterPublishesOrDeletesAndAStrangerLearnsNothing() {
    shop.ask(PUBLISH, "name: 'guarded', model: %s", counting("COUNT(*)"));
    Agent reader = shop.weir().user("rea", Role.READER);
    String question = shop.in("model: 'guarded', metrics: ['total']");
    String handle = reader.ask("query_semantic_model", question).get("table_handle").asString();

    assertThat(reader.toolbox().listedFor(reader.call().caller()))
        .map(Tool::name)
        .contains("query_semantic_model")
        .doesNotContain(PUBLISH, "delete_semantic_model");
    assertThat(reader.refusal(PUBLISH, shop.in("name: 'x', model: %s"), counting("COUNT(*)")))
        .contains("forbidden", "Writer");
    assertThat(
            reader.refusal(
                "delete_semantic_model", shop.in("name: 'guarded', confirm_name: 'guarded'")))
        .contains("forbidden", "Writer");

    shop.weir().weir().store().write(control -> control.update("DELETE FROM memberships"));

    assertThat(reader.refusal("query_semantic_model", question))
        .isEqualTo(
            reader.refusal("query_semantic_model", question.replace(shop.database(), "db-0")))
        .contains("list_databases");
    assertThat(reader.refusal("run_sql", "{sql: %s}", "FROM " + handle))
        .contains("ended with the access");
  }

  @Test
  void theCommandPublishesYamlAndNamesWhatIsWrongWithAFile() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("model.yaml"),
            """
            semantic_model:
              - name: typed
                description: Typed by hand.
                ai_context: Ask away.
                datasets:
                  - name: ITEM
                    source: lakehouse.retail.items
                    fields:
                      - &column {name: id, expression: id, description: A number.}
                      - {<<: *column, name: price, expression: price}
                metrics:
                  - {name: total, expression: SUM(ITEM.price), description: 'Unit: euro.'}
            """);
    Function<Path, WeirProcess.Finished> publish =
        path ->
            WeirProcess.runHere(
                "publish", path, "--database", "cases", "--namespace", "retail", "-w", folder);

    assertThat(publish.apply(file).out()).contains("Published typed", "version 1");
    assertThat(publish.apply(file).out()).contains("version 2");
    assertThat(total("typed").asInt()).isEqualTo(30);
    assertThat(publish.apply(folder.resolve("absent.yaml")).err())
        .contains("There is no file")
        .doesNotContain("Exception");
    assertThat(publish.apply(Files.writeString(file, "a: 1\n b: 2")).err())
        .contains("not valid YAML at line 2")
        .doesNotContain("Exception");
  }
}
