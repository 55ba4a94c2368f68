package dev.weir.datasets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import dev.weir.tool.Toolset;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A broken project is refused at start, with the place of the fault.
class ProjectFaultsTest {
  private static final String MODEL = "\n--- models/federates/sales.sql\nSELECT 1\n";

  @TempDir Path folder;

  private String fault(String files) {
    try (Shop shop = new Shop(folder, files + MODEL)) {
      return assertThatThrownBy(shop::owner).isInstanceOf(Refusal.class).actual().getMessage();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          dataset: []                                           | unknown key 'dataset'. Did you mean 'datasets'?
          datasets: [{name: sales, scop: private}]              | datasets 'sales': unknown key 'scop'. Did you mean 'scope'?
          datasets: [{name: sales, scope: secret}]              | It is one of: public, protected, private.
          datasets: [{name: sale}]                              | there is no model 'sale'. Did you mean 'sales'?
          datasets: [{name: a_b, model: sales}, {name: a-b}]    | the name is used twice
          datasets: [{name: sales, parameters: [x]}]            | the project has no parameter 'x'
          datasets: [{name: sales, configurables: [{name: x, default: y}]}] | the project has no configurable 'x'
          datasets: {name: sales}                               | must be a list
          datasets: [sales]                                     | datasets item 1 must hold lines
          datasets: [{name: sales                               | is not valid YAML at line
          datasets: {{ env_vars.A                               | line 2
          connections: [{name: db}]                             | connections 'db': 'uri' is missing
          authentication: {enforcement: required}               | Write 'auth_type: required'
          packages: [{git: somewhere, revision: main}]          | Copy their macros
          user_fields: [{name: access_level}]                   | every user has 'access_level' already
          user_fields: [{name: role, choices: [a], default: b}] | 'default' must be of type string, from ["a"]
          """)
  void aFaultInTheManifestIsPlaced(String line, String expected) {
    assertThat(fault("--- squirrels.yml\n" + Shop.HEADER + line))
        .startsWith("squirrels.yml")
        .contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: my shop, major_version: 1}                    | 'name' may hold only
          {name: shop}                                         | 'major_version' is missing
          {name: shop, major_version: 1, auth-type: required}  | write 'auth-type' as 'auth_type'
          {name: shop, major_version: 1, auth_type: required}  | no dataset can be public
          """,
      quoteCharacter = '`')
  void aFaultInTheVariablesIsPlaced(String variables, String expected) {
    assertThat(
            fault(
                "--- squirrels.yml\nproject_variables: "
                    + variables
                    + "\ndatasets: [{name: sales, scope: public}]"))
        .contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Select       | Simple      | all_options: []                                      | 'type' cannot be 'SelectParameter'
          SingleSelect | Simple      | all_options: [], parent_name: other                  | unknown key 'parent_name'
          SingleSelect | Simple      | all_options: [{id: no, label: Norway}]               | 'id' must be text, but YAML reads it as false
          SingleSelect | Simple      | all_options: [{id: a, label: A, isDefault: true}]    | write 'isDefault' as 'is_default'
          SingleSelect | WithOptions | all_options: [], parent_name: p                      | it is its own ancestor
          SingleSelect | WithOptions | all_options: [], parent_name: othr                   | Did you mean 'other'?
          SingleSelect | WithOptions | all_options: [], user_attribute: custom_fields.role  | It is one of: access_level, username.
          MultiSelect  | Simple      | all_options: [], none_is_all: maybe                  | must be true or false
          MultiSelect  | FromSource  | data_source: {table_or_query: t, id_col: i}          | 'options_col' is missing
          Text         | FromSource  | parent_name: other, data_source: {table_or_query: t} | must be a single-select
          Text         | FromSource  | user_attribute: username, data_source: {table_or_query: t} | 'user_group_col' is missing
          Text         | Simple      | input_type: month                                    | 'default_text' must be a month
          Date         | Simple      | default_date: 1/2/2025                               | must be a date in the format %Y-%m-%d
          Date         | Simple      | default_date: 2025-01-01, min_date: 2025-01-02       | from 2025-01-02, not 2025-01-01
          Date         | WithOptions | all_options: [{default_date: 2025-01-01, max_dat: 1}] | Did you mean 'max_date'?
          DateRange    | Simple      | default_start_date: 2025-01-02, default_end_date: 2025-01-01 | 'default_start_date' is beyond
          Number       | Simple      | min_value: 0, max_value: 10, increment: 3            | in whole steps
          Number       | Simple      | min_value: 0, max_value: 10, increment: 0            | in whole steps
          NumberRange  | Simple      | min_value: 0, max_value: 10, default_upper_value: 11 | 'default_upper_value' must be a number from 0 to 10
          """)
  void aFaultInAParameterIsPlaced(String type, String factory, String arguments, String expected) {
    String parameters =
        """
        parameters:
          - {type: MultiSelectParameter, factory: CreateSimple, arguments: {name: other, label: O, all_options: []}}
          - {type: %sParameter, factory: Create%s, arguments: {name: p, label: P, %s}}
        """
            .formatted(type, factory, arguments);

    assertThat(fault("--- squirrels.yml\n" + Shop.HEADER + parameters))
        .startsWith("squirrels.yml, parameters 'p'")
        .contains(expected);
  }

  @Test
  void eachPythonFileIsNamedWithItsReplacement() {
    String python =
        Stream.of(
                "pyconfigs/parameters",
                "pyconfigs/context",
                "pyconfigs/user",
                "pyconfigs/connections",
                "models/federates/risk",
                "dashboards/trend",
                "assets/make_data")
            .map(file -> "--- " + file + ".py\npass\n")
            .collect(joining());

    assertThat(fault("--- squirrels.yml\n" + Shop.HEADER + python))
        .contains(
            "pyconfigs/parameters.py: declare the widgets under 'parameters'",
            "pyconfigs/context.py: fill ctx in context.jinja",
            "pyconfigs/user.py: declare custom fields under 'user_fields'",
            "pyconfigs/connections.py: declare them under 'connections'",
            "models/federates/risk.py: write the model in SQL, as models/federates/risk.sql",
            "dashboards/trend.py: Weir has no dashboards")
        .doesNotContain("make_data");
  }

  @Test
  void aBadVariableIsNamed() {
    assertThat(
            fault(
                "--- squirrels.yml\n"
                    + Shop.HEADER
                    + "--- .env\nSQRL_DATASETS__MAX_ROWS_FOR_AI=lots"))
        .contains("SQRL_DATASETS__MAX_ROWS_FOR_AI", "'lots'");
  }

  @Test
  void aWorkspaceWithoutAManifestHasNoDatasetTools() {
    try (TestWeir weir = new TestWeir(folder)) {
      assertThat(weir.weir().datasets()).isEmpty();
      assertThat(weir.owner().toolbox().listedFor(Caller.OWNER))
          .noneMatch(tool -> tool.toolset() == Toolset.DATASETS);
    }
  }

  @Test
  void aProjectIsNotReadWhenItsToolsetIsOff() {
    try (Shop shop =
        new Shop(folder, "--- squirrels.yml\nbroken: [", Map.of("toolsets", "scratch"))) {
      assertThat(shop.owner().toolbox().listedFor(Caller.OWNER))
          .isNotEmpty()
          .allMatch(tool -> tool.toolset() == Toolset.SCRATCH);
    }
  }
}
