package dev.weir.datasets.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What Weir's templates do beyond Jinja's own.
class TemplateTest {
  private record FreeText() implements HostObject {
    @Override
    public String typeName() {
      return "free text";
    }

    @Override
    public Optional<Datum> attribute(String name) {
      return Optional.<Datum>of(
              Routine.of(
                  name,
                  List.of("a", "b"),
                  arguments -> Datum.of(arguments.text("a") + arguments.text("b", "!"))))
          .filter(_ -> name.equals("pair"));
    }
  }

  private static final Map<String, Datum> VARIABLES =
      Map.of(
          "entered",
          new FreeText(),
          "shared",
          Datum.fromJson(Json.MAPPER.readTree("{\"ids\": [1]}")));

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '¬',
      textBlock =
          """
          {{ [1, 'a'] | join }} => 1, a
          {{ "o'Neill" | quote }} => 'o''Neill'
          {{ 'a"b' | quote('"') }} => "a""b"
          {{ ["x'); --", 2] | quote_and_join }} => 'x''); --', '2'
          {{ [{'id': "'"}, {'id': 1}] | quote_and_join(d='+', attribute='id') }} => ''''+'1'
          {{ 'a' | quote('$$') }} => $$a$$
          {{ entered.pair('a') }} {{ entered['pair'](b='c', a='b') }} => a! bc
          [{{ entered.getClass }}{{ ''.__class__ }}] => []
          {{ shared.ids + [2] }} {{ shared.copy().pop('ids') }} => [1, 2] [1]
          """)
  void renders(String template, String output) {
    assertThat(render(template)).isEqualTo(output);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "entered",
        "entered ~ ''",
        "[entered]",
        "entered | string",
        "entered | quote",
        "[entered] | join",
        "'%s' % entered",
        "'%r' % entered",
        "'{}'.format(entered)",
        "{'k': entered}",
        "entered | tojson",
        "entered | int",
        "'' | replace('', entered)"
      })
  void anObjectNeverBecomesText(String expression) {
    assertThatThrownBy(() -> render("{{ " + expression + " }}"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("free text");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '¬',
      textBlock =
          """
          {% include 'other.sql' %} => The tag 'include' is not supported
          {% for i in [] recursive %}{% endfor %} => Recursive loops
          {{ 1 | uper }} => Did you mean 'upper'?
          {{ entered.pair(c=1) }} => pair(a, b) has no argument 'c'
          {{ entered.pair() }} => needs the argument 'a'
          {{ entered.pair }} => Call it
          {{ [1] | map('string') }} => Add '| join'
          {{ 'a$' | quote('$$') }} => would end its quotes
          {{ [{}] | join(attribute='id') }} => no attribute or item 'id'
          {% do shared.ids.append(2) %} => belongs to the project
          {% set shared.more = 2 %} => belongs to the project
          {{ range(10**9) | length }} => longer than 1,000,000 items
          {{ 'x' * 10**9 }} => longer than 8,000,000 characters
          {{ '%999999999d' % 1 }} => longer than 8,000,000 characters
          {% for i in range(9999) %}{{ 'x' * 9999 }}{% endfor %} => longer than 8,000,000 characters
          {{ 9 ** (9 ** 9) }} => more than 4,300 digits
          {% set r = range(9999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %} => 10,000,000 steps
          {% set n = namespace(l=[]) %}{% for i in range(99) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{ n.l == n.l }} => 10,000,000 steps
          {% macro m() %}{{ m() }}{% endmacro %}{{ m() }} => nest deeper
          {% set l = [] %}{% do l.append(l) %}{{ l }} => nest deeper
          """)
  void refuses(String template, String reason) {
    assertThatThrownBy(() -> render("\n" + template))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("model.sql, line 2: ")
        .hasMessageContaining(reason);
  }

  @Test
  void refusesSourceThatNestsOrChainsWithoutEnd() {
    for (String part : List.of("(", "[", "-", "not ", "1 + ", "1 if 1 else ")) {
      assertThatThrownBy(() -> render("{{ " + part.repeat(20_000) + "1 }}"))
          .hasMessageContaining("deeper than");
    }
    assertThatThrownBy(() -> render("{% if 1 %}".repeat(20_000)))
        .hasMessageContaining("deeper than");
  }

  @Test
  void macrosSeeTheModelsVariablesAndKeepTheirOwnFileAndLine() {
    Template macros =
        Template.compile(
            new Template.Source(
                "macros/m.sql", "{% macro m() %}\n{{ 1 +\n 6 // n }}{% endmacro %} -- end\n"));
    Template model =
        Template.compile(
            new Template.Source("model.sql", "{% set n = given %}{{ m() }}{{ ref('a') if 0 }}"),
            List.of(macros));

    assertThat(model.render(Map.of("given", Datum.of(2)))).isEqualTo(" -- end\n\n4");
    assertThatThrownBy(() -> model.render(Map.of("given", Datum.of(0))))
        .hasMessage("macros/m.sql, line 3: Division by zero.");
    assertThat(model.literalArguments("ref")).containsExactly("a");
  }

  @Test
  void aContextFileFillsTheDictItIsGiven() {
    Dict context = new Dict();
    Template.compile(
            new Template.Source(
                "context.jinja", "{% do ctx.update(a=1) %}{% set ctx.b = ctx.a + 1 %}"))
        .render(Map.of("ctx", context));

    assertThat(context.repr()).isEqualTo("{'a': 1, 'b': 2}");
  }

  @Test
  void stopsWhenInterrupted() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> render("{{ 1 }}"))
          .isInstanceOfSatisfying(
              Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(CommonCode.CANCELLED));
    } finally {
      boolean _ = Thread.interrupted();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-2-9 | %Y-%m-%d | 2024-02-09T00:00
          20241231 | %Y%m%d | 2024-12-31T00:00
          9  MAR 68 | %d %b %y | 2068-03-09T00:00
          Monday, June 1969 | %A, %B %Y | 1969-06-01T00:00
          12:30 am 2024.060 | %I:%M %p %Y.%j | 2024-02-29T00:30
          01:02:03.25 | %H:%M:%S.%f | 1900-01-01T01:02:03.250
          2023-02-29 | %Y-%m-%d |
          2024-01-011 | %Y-%m-%d |
          """)
  void readsDatesAsStrptimeDoes(String text, String format, LocalDateTime expected) {
    assertThat(DateFormats.strptime(text, format)).isEqualTo(Optional.ofNullable(expected));
  }

  private static String render(String text) {
    return Template.compile(new Template.Source("model.sql", text)).render(VARIABLES);
  }
}
