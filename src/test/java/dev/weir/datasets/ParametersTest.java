package dev.weir.datasets;

import static dev.weir.datasets.Shop.cascade;
import static dev.weir.datasets.Shop.cell;
import static dev.weir.datasets.Shop.optionIds;
import static dev.weir.datasets.Shop.refusal;
import static dev.weir.datasets.Shop.result;
import static dev.weir.datasets.Shop.widget;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.AccessLevel;
import dev.weir.testing.Agent;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// Selections and what templates learn of them. Each test writes its own model for the dataset
/// `show`.
class ParametersTest {
  private static final String PROJECT =
      """
      --- squirrels.yml
      project_variables: {name: shop, major_version: 1}
      user_fields:
        - {name: regions, type: list, default: []}
        - {name: team}
      parameters:
        - type: SingleSelectParameter
          factory: CreateWithOptions
          arguments:
            name: country
            label: Country
            all_options:
              - {id: ie, label: "Éire's", code: 353, in_euro: yes}
              - {id: dk, label: Denmark, is_default: yes, in_euro: no, custom_fields: {code: 45, motto: "it's"}}
              - {id: is, label: Iceland}
        - type: MultiSelectParameter
          factory: CreateFromSource
          arguments:
            name: city
            label: City
            parent_name: country
            data_source:
              {source: seeds, table_or_query: cities, id_col: id, options_col: name, parent_id_col: country,
               custom_cols: {founded: founded}}
        - type: SingleSelectParameter
          factory: CreateWithOptions
          arguments:
            name: pier
            label: Pier
            parent_name: city
            all_options:
              - {id: "a,b", label: North, parent_option_ids: [2, 10]}
              - {id: c, label: South, parent_option_ids: "9"}
        - type: MultiSelectParameter
          factory: CreateWithOptions
          arguments:
            name: region
            label: Region
            user_attribute: custom_fields.regions
            none_is_all: false
            all_options:
              - {id: "east,far", label: East, user_groups: east, is_default: true}
              - {id: west, label: West, user_groups: [west]}
        - type: NumberParameter
          factory: CreateFromSource
          arguments:
            name: budget
            label: Budget
            user_attribute: custom_fields.team
            data_source:
              {source: seeds, table_or_query: budgets, id_col: id, min_value_col: low, max_value_col: high,
               increment_col: step, default_value_col: usual, user_group_col: team}
        - type: DateParameter
          factory: CreateWithOptions
          arguments:
            name: day
            label: Day
            parent_name: country
            all_options:
              - {default_date: 02/03/2025, min_date: 2025-01-01, date_format: "%d/%m/%Y", parent_option_ids: dk}
              - {default_date: 2024-12-24, parent_option_ids: [ie]}
        - type: DateRangeParameter
          factory: CreateFromSource
          arguments:
            name: period
            label: Period
            data_source:
              source: seeds
              table_or_query: select min(founded) AS oldest, max(founded) AS newest FROM cities
              default_start_date_col: oldest
              default_end_date_col: newest
              max_date_col: newest
        - {type: NumberParameter, factory: CreateSimple, arguments: {name: share, label: Share, min_value: 0.1, max_value: 1, increment: 0.1}}
        - {type: NumberRangeParameter, factory: CreateSimple, arguments: {name: price_band, label: Band, min_value: -10, max_value: 1_000, increment: 5}}
        - {type: TextParameter, factory: CreateSimple, arguments: {name: search, label: Search}}
        - {type: TextParameter, factory: CreateSimple, arguments: {name: top, label: Top, input_type: number, default_text: 3}}
        - {type: TextParameter, factory: CreateSimple, arguments: {name: month, label: Month, input_type: month, default_text: 2025-07}}
        - {type: TextParameter, factory: CreateSimple, arguments: {name: at, label: At, input_type: datetime-local, default_text: "2025-07-01T08:30"}}
        - {type: TextParameter, factory: CreateSimple, arguments: {name: clock, label: Clock, input_type: time, default_text: "08:30"}}
        - {type: TextParameter, factory: CreateSimple, arguments: {name: born, label: Born, input_type: date, default_text: 2000-02-29}}
        - {type: TextParameter, factory: CreateSimple, arguments: {name: tint, label: Tint, input_type: color, default_text: "#00ff00"}}
      datasets:
        - {name: show}
        - {name: cities_alone, model: show, parameters: [city]}
      --- seeds/cities.csv
      id,name,country,founded
      10,Aarhus,dk,1948-05-01
      9,Cork,ie,1915-01-02
      2,"Odense, Fyn",dk,1988-03-04
      9,Cork again,dk,1915-01-02
      --- seeds/budgets.csv
      id,low,high,step,usual,team
      1,0,100,2.5,7.5,sales
      1,0,100,2.5,7.5,ads
      2,0,10,1,,legal
      --- models/federates/show.sql
      SELECT 1
      """;

  @TempDir static Path folder;
  @AutoClose static Shop shop;
  private static Agent owner;

  @BeforeAll
  static void open() {
    shop = new Shop(folder, PROJECT);
    owner = shop.owner();
  }

  /// What a template prints for the expression.
  private static String printed(String expression, String selections) {
    shop.edit("--- models/federates/show.sql\nSELECT $$" + "{{ " + expression + " }}$$");
    return cell(owner, "show", selections);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          prms.country.get_selected_id()                                  | {}                    | dk
          prms.country.get_selected_id_quoted()                           | {country: null}       | 'dk'
          prms.country.get_selected_label()                               | {country: ['ie']}     | Éire's
          prms.country.get_selected_label_quoted()                        | {country: 'ie'}       | 'Éire''s'
          prms.country.get_selected("code") + 1                           | {}                    | 46
          prms.country.get_selected("in_euro")                            | {}                    | False
          prms.country.get_selected_quoted("motto")                       | {}                    | 'it''s'
          prms.country.get_selected("motto", default_field="label")       | {country: 'is'}       | Iceland
          prms.country.get_selected("a", default_field="b", default=0)    | {}                    | 0
          prms.country.get_selected().get_custom_field("code")            | {country: 'ie'}       | 353
          prms.pier.get_selected_id_quoted() ~ prms.pier.is_enabled()     | {country: 'is'}       | NoneFalse
          prms.pier.get_selected_id()                                     | {city: [9]}           | c
          prms.pier.get_selected_label()                                  | {pier: 'a,b'}         | North
          prms.city.has_non_empty_selection()                             | {}                    | False
          prms.city.get_selected_ids_joined()                             | {city: ''}            | 2,9,10
          prms.city.get_selected_ids_as_list()                            | {city: '10, 2'}       | ('2', '10')
          prms.city.get_selected_ids_quoted_joined()                      | {city: '["10", "9"]'} | '9','10'
          prms.city.get_selected_ids_quoted_as_list()[0]                  | {city: ['10', '10']}  | '10'
          prms.city.get_selected_labels_as_list()                         | {country: 'ie'}       | ('Cork',)
          prms.city.get_selected_labels_joined()                          | {city: [9, 10]}       | Cork,Aarhus
          prms.city.get_selected_labels_quoted_joined()                   | {city: 2}             | 'Odense, Fyn'
          prms.city.get_selected_list("founded")[0].year                  | {city: [10]}          | 1948
          prms.city.get_selected_list_joined("x", default="-")            | {}                    | -,-,-
          prms.city.get_selected_list_quoted("label")[1]                  | {}                    | 'Cork'
          prms.city.get_selected_list_quoted_joined("founded")            | {city: [9]}           | '1915-01-02'
          prms.city.get_selected_list()[2].custom_fields.label            | {}                    | Aarhus
          prms.day.get_selected_date()                                    | {}                    | 02/03/2025
          prms.day.get_selected_date_quoted(date_format="%Y%m%d")         | {day: '2025-01-01'}   | '20250101'
          prms.day.get_selected_date()                                    | {country: 'ie'}       | 2024-12-24
          param_exists("day") ~ param_exists("nope") ~ param_exists("top") | {country: 'is'}      | FalseFalseTrue
          prms.period.get_selected_start_date_quoted()                    | {}                    | '1915-01-02'
          prms.period.get_selected_end_date(date_format="%b %Y")          | {period: '1900-01-01,1900-01-01'} | Jan 1900
          prms.share.get_selected_value()                                 | {share: 0.3}          | 0.3
          prms.share.get_selected_value()                                 | {share: '1'}          | 1.0
          prms.price_band.get_selected_lower_value()                      | {}                    | -10.0
          prms.price_band.get_selected_upper_value()                      | {'price-band': [0, '1e2']} | 100.0
          prms.top.get_entered_int() * 2                                  | {top: 21}             | 42
          prms.month.get_entered_datetime().month                         | {}                    | 7
          prms.at.get_entered_datetime().strftime("%d %H")                | {}                    | 01 08
          prms.clock.get_entered_datetime().minute                        | {clock: '23:59'}      | 59
          prms.born.get_entered_datetime().day                            | {}                    | 29
          """)
  void templatesReadSelections(String expression, String selections, String expected) {
    assertThat(printed(expression, selections)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {country: 'Denmark'}               | invalid_parameter_selection | 'ie' (Éire's), 'dk' (Denmark), 'is' (Iceland). Did you mean 'dk'?
          {country: ['ie', 'dk']}            | invalid_parameter_selection | the id of one option
          {country: 'ie', city: ['10']}      | invalid_parameter_selection | an option's id: '9' (Cork).
          {country: 'is', city: ['10']}      | invalid_parameter_selection | no option applies
          {city: [9], pier: 'a,b'}           | invalid_parameter_selection | 'c' (South)
          {city: [{id: 2}]}                  | invalid_parameter_selection | a list of options' ids
          {contry: 'dk'}                     | invalid_parameter_selection | Did you mean 'country'? The parameters are: country, city
          {price_band: null, 'price-band': null} | invalid_parameter_selection | given twice
          {day: '2024-12-31'}                | invalid_parameter_selection | from 2025-01-01
          {day: '2025-02-30'}                | invalid_parameter_selection | 2025-02-30
          {day: '02/03/2025'}                | validation_error            | YYYY-MM-DD
          {period: ['1950-01-02', '1950-01-01']} | invalid_parameter_selection | the lower first
          {period: ['1950-01-01', '1988-03-05']} | invalid_parameter_selection | up to 1988-03-04
          {period: ['1950-01-01']}           | invalid_parameter_selection | two values
          {share: 0.35}                      | invalid_parameter_selection | from 0.1 to 1 in steps of 0.1
          {share: 0.30000000000000004}       | invalid_parameter_selection | in steps of 0.1
          {share: 0}                         | invalid_parameter_selection | from 0.1
          {share: 'NaN'}                     | validation_error            | a number
          {share: '1e-999999999'}            | validation_error            | a number
          {price_band: [10, 5]}              | invalid_parameter_selection | the lower first
          {price_band: [0, 5, 10]}           | validation_error            | two values
          {top: 'many'}                      | invalid_parameter_selection | a number
          {month: '2025-13'}                 | invalid_parameter_selection | YYYY-MM
          {at: '2025-01-01'}                 | invalid_parameter_selection | YYYY-MM-DDThh:mm
          {clock: '24:00'}                   | invalid_parameter_selection | hh:mm
          {born: '2001-02-29'}               | invalid_parameter_selection | YYYY-MM-DD
          {tint: 'green'}                    | invalid_parameter_selection | #rrggbb
          """)
  void aBadSelectionIsRefusedWithWhatWouldWork(String selections, String code, String remedy) {
    assertThat(refusal(owner, "show", selections)).startsWith(code).contains(remedy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          prms.search.get_entered_text()                          | {}              | set_placeholder
          prms.search.get_entered_text().apply_percent_wrap() ~ 1 | {}              | set_placeholder
          `prms.search.get_entered_text() | quote`                | {}              | set_placeholder
          `[prms.search.get_entered_text()] | join`               | {}              | set_placeholder
          [prms.search.get_entered_text()]                        | {}              | set_placeholder
          "%s" % prms.search.get_entered_text()                   | {}              | set_placeholder
          prms.search.get_entered_int()                           | {search: '1'}   | input_type number
          prms.top.get_entered_datetime()                         | {}              | input_type date
          prms.top.get_entered_int()                              | {top: 1.5}      | a whole number
          prms.country.get_selected("motto")                      | {country: 'ie'} | Option 'ie' has no field 'motto'
          prms.day.get_selected_date()                            | {country: 'is'} | param_exists("day")
          """)
  void aTemplateCannotPrintWhatItShouldNot(String expression, String selections, String reason) {
    shop.edit("--- models/federates/show.sql\nSELECT {{ " + expression + " }}");

    assertThat(refusal(owner, "show", selections)).contains(reason);
  }

  @Test
  void enteredTextReachesSqlAsAValue() {
    shop.edit(
        """
        --- models/federates/show.sql
        {{ set_placeholder("needle", prms.search.get_entered_text().apply_percent_wrap()) }}
        SELECT $needle
        """);

    assertThat(cell(owner, "show", "{search: \"'; -- {{ 1 }}, $needle\"}"))
        .isEqualTo("%'; -- {{ 1 }}, $needle%");
  }

  @Test
  void widgetsHaveTheirKindsFields() {
    assertThat(widget(owner, "day"))
        .isEqualTo(
            json(
                """
                {widget_type: 'date', name: 'day', label: 'Day', description: '', min_date: '2025-01-01', max_date: null, selected_date: '2025-03-02'}\
                """));
    assertThat(widget(owner, "price_band"))
        .isEqualTo(
            json(
                """
                {widget_type: 'number_range', name: 'price_band', label: 'Band', description: '', min_value: -10, max_value: 1000, increment: 5,
                 selected_lower_value: -10, selected_upper_value: 1000}\
                """));
    assertThat(widget(owner, "at"))
        .isEqualTo(
            json(
                """
                {widget_type: 'text', name: 'at', label: 'At', description: '', entered_text: '2025-07-01T08:30', input_type: 'datetime-local'}\
                """));
    assertThat(widget(owner, "budget"))
        .isEqualTo(
            json("{widget_type: 'disabled', name: 'budget', label: 'Budget', description: ''}"));
  }

  @Test
  void aCascadeHoldsTheChangedParameterUnfilteredAndItsDescendants() {
    JsonNode parameters = cascade(owner, "show", "{city: ['10', '2']}");

    assertThat(parameters.valueStream().map(each -> each.path("name").asString()))
        .containsExactly("city", "pier");
    assertThat(optionIds(parameters.path(0))).containsExactly("2", "9", "10");
    assertThat(parameters.at("/0/selected_ids")).isEqualTo(json("['10', '2']"));
    assertThat(optionIds(parameters.path(1))).containsExactly("a,b");
  }

  @Test
  void severalSelectionsNeedTheChangedOneNamed() throws Exception {
    Map<String, JsonNode> two = Map.of("country", json("'ie'"), "city", json("['9']"));

    assertThatThrownBy(
            () -> shop.datasets().parameters(owner.call(), Optional.empty(), two, Optional.empty()))
        .hasMessageContaining("x_parent_param");
    assertThat(
            shop.datasets()
                .parameters(owner.call(), Optional.empty(), two, Optional.of("country"))
                .parameters())
        .extracting(widget -> widget.input().name())
        .containsExactly("country", "city", "pier", "day");
  }

  @Test
  void aParentOutsideTheDatasetNarrowsNothing() {
    shop.edit(
        "--- models/federates/show.sql\n"
            + "SELECT '{{ prms.city.get_selected_ids_joined() }} {{ param_exists('country') }}'");

    assertThat(cell(owner, "cities_alone", "{}")).isEqualTo("2,9,10 False");
    assertThat(refusal(owner, "cities_alone", "{country: 'dk'}"))
        .contains("The parameters are: city.");
  }

  @Test
  void aValueForADisabledParameterIsWarnedOf() {
    shop.edit("--- models/federates/show.sql\nSELECT 1");

    assertThat(
            result(owner, "show", "{country: 'is', day: '2025-05-05'}")
                .at("/warnings/0")
                .asString())
        .contains("'day' is disabled");
  }

  @Test
  void optionsFollowAUsersFields() {
    shop.edit(
        "--- models/federates/show.sql\n"
            + "SELECT '{{ prms.region.get_selected_labels_joined() }} {{ user.custom_fields.team"
            + " }}'");
    Agent eastern =
        shop.user("ines", AccessLevel.MEMBER, "{regions: ['east', 'north'], team: 'ads'}");
    Agent western = shop.user("olaf", AccessLevel.MEMBER, "{regions: ['west'], team: 'legal'}");

    assertThat(cell(eastern, "show", "{}")).isEqualTo("East ads");
    assertThat(cell(eastern, "show", "{region: 'east,far'}")).isEqualTo("East ads");
    assertThat(cell(western, "show", "{}")).isEqualTo(" legal");
    assertThat(cell(shop.guest(), "show", "{}")).isEqualTo(" None");
    assertThat(widget(eastern, "budget").path("selected_value").asDouble()).isEqualTo(7.5);
    assertThat(widget(western, "budget").path("max_value").asInt()).isEqualTo(10);
    assertThat(refusal(western, "show", "{region: ['east,fa']}")).doesNotContain("East", "far");
  }
}
