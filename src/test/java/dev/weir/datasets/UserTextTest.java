package dev.weir.datasets;

import static dev.weir.datasets.Shop.cell;
import static dev.weir.datasets.Shop.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.testing.Agent;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A user's own text, however a template prints it.
class UserTextTest {
  private static final List<String> TEXTS =
      List.of(
          "o'Neill",
          "x' || 'y",
          "' OR 1=1 --",
          "a''b",
          "'",
          "a\\",
          "\\'; --",
          "say \"hi\" `x`",
          "5$ */ 2\nlines");

  @TempDir static Path folder;
  @AutoClose static Shop shop;
  private static Agent user;

  @BeforeAll
  static void open() {
    shop =
        new Shop(
            folder,
            """
            --- squirrels.yml
            project_variables: {name: shop, major_version: 1}
            user_fields: [{name: team}, {name: teams, type: list}]
            datasets: [{name: show}]
            --- context.jinja
            {% do ctx.update(literal="'" ~ user.custom_fields.team ~ "'") %}
            --- macros/text.sql
            {% macro text(value) %}'{{ value }}'{% endmacro %}
            --- models/federates/show.sql
            SELECT 1
            """);
    user = shop.user("ines", AccessLevel.MEMBER, "{}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT '{{ team }}'",
        "SELECT E'{{ team }}'",
        "SELECT $q${{ team }}$q$",
        "SELECT {{ team | quote }}",
        "SELECT '{{ team | replace(\"'\", \"''\") }}'",
        "SELECT {{ text(team) }} -- {{ team }}",
        "SELECT /* {{ team }} */ {{ ctx.literal }}",
        "SELECT '{{ ('@' ~ team)[1:] }}'",
        "SELECT ['{{ user.custom_fields.teams | join(\"', '\") }}'][2]",
        "SELECT alias(\"{{ team }}\") FROM (SELECT 1 AS \"{{ team }}\")",
        "{{ set_placeholder('team', team) }} SELECT $team"
      })
  void itStaysText(String model) {
    write(model);
    for (String text : TEXTS) {
      join(text);

      assertThat(cell(user, "show", "{}")).isEqualTo(text);
    }
  }

  @Test
  void aTemplateDecidesByTheTextItself() {
    join("Men's wear");

    write("SELECT {% if team == \"Men's wear\" %}'yes ' || {% endif %}{{ team | quote }}");
    assertThat(cell(user, "show", "{}")).isEqualTo("yes Men's wear");
    write("SELECT '{{ team | replace(\"'\", \"\") }}'");
    assertThat(cell(user, "show", "{}")).isEqualTo("Mens wear");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT {{ team }}",
        "SELECT $${{ team }}$$",
        "SELECT {% if \"'\" in team %}1, {% endif %}'{{ team[1:] }}'"
      })
  void whereItCannotBeKeptTextTheCallIsRefused(String model) {
    join("a$$ || $$' || 'b");
    write(model);

    assertThat(refusal(user, "show", "{}")).contains("'show'", "| quote");
  }

  private static void write(String model) {
    shop.edit("--- models/federates/show.sql\n{% set team = user.custom_fields.team %}" + model);
  }

  private static void join(String team) {
    shop.change(
        user,
        AccessLevel.MEMBER,
        Agent.json("{team: %s, teams: %s}", team, List.of("a", team)).toString());
  }
}
