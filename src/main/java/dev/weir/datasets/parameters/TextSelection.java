package dev.weir.datasets.parameters;

import static dev.weir.datasets.project.DatasetCode.INVALID_PARAMETER_SELECTION;

import dev.weir.datasets.project.FreeText;
import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Routine;
import dev.weir.datasets.template.TemplateError;
import dev.weir.tool.Json;
import java.util.Optional;
import java.util.function.Function;

/// What was typed into a text parameter.
record TextSelection(Input input, TextType type, String text) implements Selection {
  static Function<Optional<Given>, Selection> option(Input input, TextType type, Section option) {
    String fallback = option.text("default_text", "");
    if (!type.takes(fallback)) {
      throw option.fault("'default_text' must be %s, not '%s'.", type.expected(), fallback);
    }
    return given ->
        new TextSelection(input, type, given.map(each -> checked(type, each)).orElse(fallback));
  }

  private static String checked(TextType type, Given given) {
    String text = given.one(type.expected());
    if (!type.takes(text)) {
      throw given.refusal(INVALID_PARAMETER_SELECTION, text, type.expected());
    }
    return text;
  }

  @Override
  public boolean isEnabled() {
    return true;
  }

  @Override
  public Widget widget() {
    return new Widget.Text(input, text, type.label());
  }

  @Override
  public Optional<Routine> method(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "get_entered_text" -> Routine.of(name, () -> new FreeText(text));
          case "get_entered_int" -> Routine.of(name, this::wholeNumber);
          case "get_entered_datetime" ->
              Routine.of(
                  name,
                  () ->
                      Datum.of(
                          type.time(text)
                              .orElseThrow(
                                  () -> needs(name, "date, datetime-local, month or time"))));
          default -> null;
        });
  }

  private Datum wholeNumber() {
    if (type != TextType.NUMBER) {
      throw needs("get_entered_int", "number");
    }
    return NumberScale.number(text.strip())
        .filter(number -> number.scale() == 0)
        .map(number -> Datum.of(number.toBigIntegerExact()))
        .orElseThrow(
            () ->
                new Given(input.name(), Json.MAPPER.stringNode(text))
                    .refusal(INVALID_PARAMETER_SELECTION, text, "a whole number"));
  }

  private TemplateError needs(String method, String types) {
    return TemplateError.of(
        "%s needs parameter '%s' to have the input_type %s.", method, input.name(), types);
  }
}
