package dev.weir.datasets;

import static dev.weir.datasets.Shop.HEADER;
import static dev.weir.datasets.Shop.optionIds;
import static dev.weir.datasets.Shop.widget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// Random chains of selects, against the rule worked out plainly.
class CascadeTest {
  private static final int DEPTH = 4;
  private static final List<String> IDS = List.of("a", "b", "c", "d");
  private static final List<String> LEVELS = List.of("guest", "admin");

  private record Option(String id, boolean isDefault, List<String> groups, List<String> parents) {}

  private record Select(boolean isMulti, boolean noneIsAll, List<Option> options) {}

  private final SplittableRandom random = new SplittableRandom(5);

  @Test
  void eachLevelOffersWhatTheLevelAboveSelects(@TempDir Path folder) {
    int deepOffers = 0;
    try (Shop shop =
        new Shop(
            folder, "--- squirrels.yml\n" + HEADER + "--- models/federates/all.sql\nSELECT 1")) {
      for (int round = 0; round < 150; round++) {
        List<Select> chain = Stream.generate(this::select).limit(DEPTH).toList();
        shop.edit(
            "--- squirrels.yml\n"
                + HEADER
                + "datasets: [{name: all}]\nparameters: "
                + declarations(chain));
        for (String level : LEVELS) {
          Agent agent = level.equals("guest") ? shop.guest() : shop.owner();
          List<String> selected = IDS;
          for (int depth = 0; depth < DEPTH; depth++) {
            List<Option> offered = offered(chain.get(depth), depth, level, selected);
            assertThat(optionIds(widget(agent, "p" + depth)))
                .isEqualTo(offered.stream().map(Option::id).toList());
            selected = byDefault(chain.get(depth), offered);
            deepOffers += depth == DEPTH - 1 ? offered.size() : 0;
          }
        }
      }
    }
    assertThat(deepOffers).isGreaterThan(100);
  }

  private static List<Option> offered(Select select, int depth, String level, List<String> above) {
    return select.options().stream()
        .filter(option -> option.groups().contains(level))
        .filter(option -> depth == 0 || option.parents().stream().anyMatch(above::contains))
        .toList();
  }

  private static List<String> byDefault(Select select, List<Option> offered) {
    List<Option> chosen = offered.stream().filter(Option::isDefault).toList();
    if (chosen.isEmpty() && (!select.isMulti() || select.noneIsAll())) {
      chosen = offered;
    }
    return chosen.stream().limit(select.isMulti() ? IDS.size() : 1).map(Option::id).toList();
  }

  private Select select() {
    return new Select(
        random.nextBoolean(),
        random.nextBoolean(),
        IDS.stream()
            .map(id -> new Option(id, random.nextInt(4) == 0, some(LEVELS), some(IDS)))
            .toList());
  }

  private List<String> some(List<String> items) {
    return items.stream().filter(_ -> random.nextInt(3) > 0).toList();
  }

  /// Children first, as the order of the file must not matter.
  private static ArrayNode declarations(List<Select> chain) {
    ArrayNode all = Json.MAPPER.createArrayNode();
    for (int depth = DEPTH - 1; depth >= 0; depth--) {
      Select select = chain.get(depth);
      ObjectNode arguments =
          all.addObject()
              .put("type", select.isMulti() ? "MultiSelectParameter" : "SingleSelectParameter")
              .put("factory", "CreateWithOptions")
              .putObject("arguments")
              .put("name", "p" + depth)
              .put("label", "P")
              .put("user_attribute", "access_level")
              .put("parent_name", depth == 0 ? null : "p" + (depth - 1));
      if (select.isMulti()) {
        arguments.put("none_is_all", select.noneIsAll());
      }
      for (Option option : select.options()) {
        arguments
            .withArrayProperty("all_options")
            .addObject()
            .put("id", option.id())
            .put("label", "L")
            .put("is_default", option.isDefault())
            .putPOJO("user_groups", option.groups())
            .putPOJO("parent_option_ids", option.parents());
      }
    }
    return all;
  }
}
