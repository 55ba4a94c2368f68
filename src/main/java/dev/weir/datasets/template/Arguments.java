package dev.weir.datasets.template;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/// What a [Routine] was called with, by the names of its parameters.
public final class Arguments {
  private final String routine;
  private final List<String> parameters;
  private final List<Datum> positional;
  private final Map<String, Datum> keywords;

  Arguments(
      String routine,
      List<String> parameters,
      List<Datum> positional,
      Map<String, Datum> keywords) {
    this.routine = routine;
    this.parameters = parameters;
    this.positional = positional;
    this.keywords = keywords;
    if (!parameters.equals(Routine.ANY)) {
      requireFit();
    }
  }

  public Datum get(String name) {
    return given(name)
        .orElseThrow(() -> TemplateError.of("%s needs the argument '%s'.", signature(), name));
  }

  /// Empty if the argument is absent or `None`.
  public Optional<Datum> optional(String name) {
    return given(name).filter(value -> !(value instanceof Datum.None));
  }

  public String text(String name) {
    return Texts.of(get(name));
  }

  public String text(String name, String fallback) {
    return optionalText(name).orElse(fallback);
  }

  public Optional<String> optionalText(String name) {
    return optional(name).map(Texts::of);
  }

  public int integer(String name) {
    return Numbers.index(get(name));
  }

  public int integer(String name, int fallback) {
    return optional(name).map(Numbers::index).orElse(fallback);
  }

  public boolean flag(String name, boolean fallback) {
    return given(name).map(Datum::isTrue).orElse(fallback);
  }

  /// The argument, even if it is `None`.
  Optional<Datum> given(String name) {
    int place = parameters.indexOf(name);
    return place >= 0 && place < positional.size()
        ? Optional.of(positional.get(place))
        : Optional.ofNullable(keywords.get(name));
  }

  List<Datum> positional() {
    return positional;
  }

  Map<String, Datum> keywords() {
    return keywords;
  }

  private void requireFit() {
    if (positional.size() > parameters.size()) {
      throw TemplateError.of("%s was given too many arguments.", signature());
    }
    for (String keyword : keywords.keySet()) {
      int place = parameters.indexOf(keyword);
      if (place < 0) {
        throw TemplateError.of("%s has no argument '%s'.", signature(), keyword);
      }
      if (place < positional.size()) {
        throw TemplateError.of("%s was given '%s' twice.", signature(), keyword);
      }
    }
  }

  private String signature() {
    return routine + "(" + String.join(", ", parameters) + ")";
  }
}
