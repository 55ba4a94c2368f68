package dev.weir.tool;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ToolTest {
  enum Colour {
    RED,
    DARK_BLUE
  }

  record Part(@Doc("A name.") String name, @Doc("Any value.") Optional<JsonNode> value) {}

  record Request(
      @Doc("A count.") @Range(min = 1, max = 9) int howMany,
      @Doc("An id.") Optional<Long> id,
      @Doc("A colour.") @Default("red") Colour colour,
      @Doc("Parts.") @Default("[]") @Range(max = 2) List<Part> parts,
      @Doc("A flag.") @Default("false") boolean isOn) {}

  private static final Tool ECHO =
      Tool.named("echo", Toolset.SCRATCH)
          .describedAs("Echoes.")
          .handling(Request.class, (_, request) -> Map.of("got", request.toString()));

  private final Agent agent = agentWith(ECHO);

  @Test
  void theSchemaComesFromTheRecord() {
    assertThat(ECHO.inputSchema().toString())
        .isEqualTo(
            json("""
            {type: 'object', properties: {
              how_many: {type: 'integer', description: 'A count.', minimum: 1, maximum: 9},
              id: {type: 'integer', description: 'An id.'},
              colour: {type: 'string', enum: ['red', 'dark_blue'], description: 'A colour.', default: 'red'},
              parts: {type: 'array', items: {type: 'object', properties: {name: {type: 'string', description: 'A name.'}, value: {type: 'string', description: 'Any value.'}}, required: ['name']}, description: 'Parts.', maxItems: 2},
              is_on: {type: 'boolean', description: 'A flag.'}},
             required: ['how_many']}\
            """)
                .toString());
    assertThat(ECHO.effect().isDestructive()).as("unless declared otherwise").isTrue();
  }

  @Test
  void valuesMayComeAsTextAndEmptyMeansLeftOut() {
    JsonNode plain =
        agent.ask(
            "echo",
            "{how_many: 2, id: 9007199254740993, colour: 'dark_blue', parts: [{name: '7', value:"
                + " ''}], is_on: true}");

    assertThat(plain.get("got").asString()).contains("9007199254740993", "value=Optional[\"\"]");
    assertThat(
            agent.ask(
                "echo",
                "{how_many: '2.0', id: '9007199254740993', colour: 'DARK_BLUE', parts: %s, is_on:"
                    + " 'True'}",
                "[{\"name\": 7, \"value\": \"\"}]"))
        .isEqualTo(plain);
    assertThat(agent.ask("echo", "{how_many: 1, id: '', colour: null, parts: '', is_on: null}"))
        .isEqualTo(agent.ask("echo", "{how_many: 1}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {} | Argument 'how_many' is missing: A count.
          {how_many: 1.5} | 'how_many' must be a whole number, not 1.5
          {how_many: 4294967297} | must be a whole number
          {how_many: '1e999999999'} | must be a whole number
          {how_many: 10} | takes 1 to 9, not 10
          {how_many: 1, color: 'red'} | Did you mean 'colour'? Valid arguments: how_many, id, colour, parts, is_on.
          {how_many: 1, colour: 'green'} | one of red, dark_blue
          {how_many: 1, is_on: 1} | true or false
          {how_many: 1, parts: [{name: 'a'}, {nam: 'b'}]} | Unknown argument 'parts[1].nam'
          {how_many: 1, parts: [{name: ['a']}]} | 'parts[0].name' must be text
          [] | The arguments must be a JSON object
          """)
  void nothingIsRoundedOrIgnored(String arguments, String message) {
    assertThat(agent.refusal("echo", arguments)).startsWith("invalid_argument: ").contains(message);
  }

  @Test
  void aFaultOfTheServerShowsNoneOfItsText() {
    Agent unlucky =
        agentWith(
            Tool.named("fail", Toolset.SCRATCH)
                .describedAs("Fails.")
                .handling(
                    Part.class,
                    (_, _) -> {
                      throw new IOException("/home/ana/.env");
                    }));

    assertThat(unlucky.refusal("fail", "{name: 'x'}"))
        .startsWith("internal: ")
        .contains("incident")
        .doesNotContain(".env");
  }

  private static Agent agentWith(Tool tool) {
    return new Agent(
        new Toolbox(List.of(tool), Doorkeeper.ABSENT, Duration.ofMinutes(1)),
        Call.by(Caller.OWNER));
  }
}
