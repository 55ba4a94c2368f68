package dev.weir.datasets;

import static dev.weir.datasets.Shop.CATALOG;
import static dev.weir.datasets.Shop.cascade;
import static dev.weir.datasets.Shop.cell;
import static dev.weir.datasets.Shop.optionIds;
import static dev.weir.datasets.Shop.refusal;
import static dev.weir.datasets.Shop.widget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.testing.Agent;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// Options that come from data, each test in a project of its own.
class SourcedOptionsTest {
  @TempDir Path folder;

  @Test
  void aTimestampGivesADateItsDay() {
    try (Shop stamped =
        new Shop(
            folder,
            """
            --- squirrels.yml
            project_variables: {name: shop, major_version: 1}
            parameters:
              - type: DateParameter
                factory: CreateFromSource
                arguments:
                  name: day
                  label: Day
                  data_source:
                    source: seeds
                    table_or_query: SELECT TIMESTAMP '2025-03-04 23:30' AS first, TIMESTAMPTZ '2025-03-09 08:00:00+00' AS last
                    default_date_col: first
                    max_date_col: last
            """)) {
      JsonNode day = widget(stamped.owner(), "day");

      assertThat(day.path("selected_date").asString()).isEqualTo("2025-03-04");
      assertThat(day.path("max_date").asString()).isEqualTo("2025-03-09");
    }
  }

  @Test
  void rowsMergeInTheirOwnOrderAndThenSortInTheColumnsType() {
    try (Shop ranked =
        new Shop(
            folder,
            """
            --- squirrels.yml
            project_variables: {name: shop, major_version: 1}
            shared: &ranks {source: seeds, table_or_query: ranks, id_col: id, options_col: id}
            parameters:
              - {type: SingleSelectParameter, factory: CreateFromSource, arguments: {name: by_id, label: A, data_source: *ranks}}
              - {type: SingleSelectParameter, factory: CreateFromSource, arguments: {name: by_rank, label: B, data_source: {<<: *ranks, order_by_col: rank}}}
              - {type: SingleSelectParameter, factory: CreateFromSource, arguments: {name: by_day, label: C, data_source: {<<: *ranks, order_by_col: day}}}
            --- seeds/ranks.csv
            id,rank,day
            é,10.5,2025-01-02
            a,9,2024-12-31
            é,1,2020-01-01
            Z,9,2025-01-10
            b,,2025-01-01
            ,3,2025-01-01
            """)) {
      assertThat(optionIds(widget(ranked.owner(), "by_id"))).containsExactly("Z", "a", "b", "é");
      assertThat(optionIds(widget(ranked.owner(), "by_rank"))).containsExactly("b", "Z", "a", "é");
      assertThat(optionIds(widget(ranked.owner(), "by_day"))).containsExactly("a", "b", "é", "Z");
    }
  }

  @Test
  void leavingOutAnAncestorOpensNothingOfAnotherGroups() {
    try (Shop clinic =
        new Shop(
            folder,
            """
            --- squirrels.yml
            project_variables: {name: shop, major_version: 1}
            parameters:
              - type: SingleSelectParameter
                factory: CreateWithOptions
                arguments:
                  name: branch
                  label: Branch
                  user_attribute: access_level
                  all_options:
                    - {id: east, label: E, user_groups: [guest, admin]}
                    - {id: west, label: W, user_groups: [guest, admin]}
                    - {id: vault, label: V, user_groups: admin}
              - type: MultiSelectParameter
                factory: CreateFromSource
                arguments:
                  {name: client, label: Client, parent_name: branch,
                   data_source: {source: seeds, table_or_query: pets, id_col: client, options_col: client, parent_id_col: branch}}
              - type: MultiSelectParameter
                factory: CreateFromSource
                arguments:
                  {name: pet, label: Pet, parent_name: client,
                   data_source: {source: seeds, table_or_query: pets, id_col: pet, options_col: pet, parent_id_col: client}}
            datasets:
              - {name: pets, parameters: [branch, client, pet]}
              - {name: pets_alone, model: pets, parameters: [pet]}
            --- seeds/pets.csv
            branch,client,pet
            vault,cy,tiger
            east,ann,cat
            west,bo,dog
            """)) {
      assertThat(optionIds(cascade(clinic.guest(), "pets", "{client: []}").path(0)))
          .containsExactly("ann", "bo");
      assertThat(optionIds(cascade(clinic.guest(), "pets", "{pet: []}").path(0)))
          .containsExactly("cat", "dog");
      assertThat(optionIds(cascade(clinic.owner(), "pets", "{pet: []}").path(0)))
          .containsExactly("cat", "dog", "tiger");
      assertThat(refusal(clinic.guest(), "pets_alone", "{pet: ['tiger']}"))
          .startsWith("invalid_parameter_selection");
    }
  }

  @Test
  void aSelectOfFiftyThousandOptionsIsCheckedAndRefusedBriefly() {
    try (Shop large =
        new Shop(
            folder,
            """
            --- squirrels.yml
            project_variables: {name: shop, major_version: 1}
            parameters:
              - type: MultiSelectParameter
                factory: CreateFromSource
                arguments:
                  name: item
                  label: Item
                  data_source:
                    {source: seeds, id_col: id, options_col: name, order_by_col: rank,
                     table_or_query: "SELECT range AS id, 'item ' || range AS name, -range AS rank FROM range(50000)"}
            datasets: [{name: show}]
            --- models/federates/show.sql
            {% set ids = prms.item.get_selected_ids_as_list() %}
            SELECT '{{ ids | length }} from {{ ids[0] }}'
            """)) {
      assertThat(cell(large.owner(), "show", "{}")).isEqualTo("50000 from 49999");
      assertThat(cell(large.owner(), "show", "{item: [7, 40000]}")).isEqualTo("2 from 40000");
      assertThat(refusal(large.owner(), "show", "{item: ['Item 7']}"))
          .hasSizeLessThan(1500)
          .contains("49960 more", "Did you mean '7'?");
    }
  }

  @Test
  void aBadRowStopsOnlyThoseWhoNeedIt() {
    try (Shop shop =
        new Shop(
            folder,
            """
            --- squirrels.yml
            project_variables: {name: shop, major_version: 1}
            parameters:
              - type: DateParameter
                factory: CreateFromSource
                arguments:
                  {name: day, label: Day, user_attribute: access_level,
                   data_source: {source: seeds, table_or_query: days, default_date_col: day, user_group_col: level}}
              - type: SingleSelectParameter
                factory: CreateFromSource
                arguments: {name: lost, label: Lost, data_source: {source: seeds, table_or_query: days, id_col: gone, options_col: gone}}
            datasets: [{name: show, parameters: [day]}]
            --- seeds/days.csv
            level,day
            member,2025-03-04
            guest,soon
            guest,2025-01-01
            admin,never
            --- models/federates/show.sql
            SELECT {{ prms.day.get_selected_date_quoted() if param_exists("day") else "'any day'" }}
            """)) {
      Agent member = shop.user("ines", AccessLevel.MEMBER, "{}");
      JsonNode catalog = shop.guest().ask(CATALOG, "{}");

      assertThat(cell(member, "show", "{}")).isEqualTo("2025-03-04");
      assertThat(widget(member, "day").path("selected_date").asString()).isEqualTo("2025-03-04");
      assertThat(catalog.path("parameters").findValuesAsString("widget_type"))
          .containsExactly("disabled", "disabled");
      assertThat(catalog.path("warnings").toString())
          .contains("'day'", "'lost'")
          .doesNotContain("soon");
      assertThat(refusal(shop.guest(), "show", "{}"))
          .contains("not a valid option")
          .doesNotContain("soon");
      assertThat(refusal(shop.owner(), "show", "{}")).contains("row 4", "never");
    }
  }
}
