package dev.weir.datasets.parameters;

import dev.weir.datasets.project.Names;
import dev.weir.datasets.project.Section;
import dev.weir.datasets.project.User;
import dev.weir.datasets.project.UserFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// One parameter as `squirrels.yml` declares it, which can make its [Options].
record Parameter(
    Input input,
    Optional<String> parent,
    Optional<String> userAttribute,
    Section arguments,
    Factory factory) {
  enum Factory {
    SIMPLE("CreateSimple"),
    WITH_OPTIONS("CreateWithOptions"),
    FROM_SOURCE("CreateFromSource");

    private final String spelling;

    Factory(String spelling) {
      this.spelling = spelling;
    }
  }

  static Parameter read(Section section, UserFields userFields) {
    section.allowing("type", "factory", "arguments");
    Kind kind = section.choice("type", List.of(Kind.values()), Kind::type);
    Factory factory = section.choice("factory", List.of(Factory.values()), each -> each.spelling);
    Section arguments = section.section("arguments").allowing(argumentKeys(kind, factory));
    return new Parameter(
        new Input(
            Names.normal(arguments.text("name")),
            arguments.text("label"),
            arguments.text("description", ""),
            kind),
        arguments.optionalText("parent_name").map(Names::normal),
        arguments.has("user_attribute")
            ? Optional.of(
                arguments.choice("user_attribute", User.attributes(userFields), each -> each))
            : Optional.empty(),
        arguments,
        factory);
  }

  private static List<String> argumentKeys(Kind kind, Factory factory) {
    List<String> keys = new ArrayList<>(List.of("name", "label", "description"));
    keys.addAll(
        switch (factory) {
          case SIMPLE -> kind.isSelect() ? List.of("all_options") : optionKeys(kind);
          case WITH_OPTIONS -> List.of("parent_name", "user_attribute", "all_options");
          case FROM_SOURCE -> List.of("parent_name", "user_attribute", "data_source");
        });
    keys.addAll(kind == Kind.MULTI_SELECT ? Choices.Style.KEYS : List.of());
    keys.addAll(kind == Kind.TEXT ? List.of("input_type") : List.of());
    return keys;
  }

  /// The keys of one option, apart from its audience.
  static List<String> optionKeys(Kind kind) {
    return switch (kind) {
      case SINGLE_SELECT, MULTI_SELECT -> List.of();
      case DATE -> List.of("default_date", "min_date", "max_date", "date_format");
      case DATE_RANGE ->
          List.of("default_start_date", "default_end_date", "min_date", "max_date", "date_format");
      case NUMBER -> List.of("default_value", "min_value", "max_value", "increment");
      case NUMBER_RANGE ->
          List.of(
              "default_lower_value", "default_upper_value", "min_value", "max_value", "increment");
      case TEXT -> List.of("default_text");
    };
  }

  String name() {
    return input.name();
  }

  /// The options that the file itself lists.
  Options listedOptions(boolean hasChildren) {
    if (factory == Factory.SIMPLE && !input.kind().isSelect()) {
      return firstApplicable(List.of(arguments), this::option);
    }
    if (!arguments.has("all_options")) {
      throw arguments.fault("'all_options' is missing.");
    }
    List<Section> options = arguments.sections("all_options");
    if (input.kind().isSelect()) {
      return choices(options.stream().map(Choice::read).toList(), hasChildren);
    }
    List<String> keys =
        Stream.concat(optionKeys(input.kind()).stream(), Audience.KEYS.stream()).toList();
    return firstApplicable(
        options.stream().map(option -> option.allowing(keys)).toList(), this::option);
  }

  Options choices(List<Choice> choices, boolean hasChildren) {
    return new Choices(input, Choices.Style.read(arguments), hasChildren, choices);
  }

  Options firstApplicable(
      List<Section> options, Function<Section, Function<Optional<Given>, Selection>> read) {
    return new FirstApplicable(
        input,
        options.stream()
            .map(option -> new FirstApplicable.Option(Audience.read(option), read.apply(option)))
            .toList());
  }

  Function<Optional<Given>, Selection> option(Section option) {
    List<String> defaultKeys =
        optionKeys(input.kind()).stream().filter(key -> key.startsWith("default_")).toList();
    return switch (input.kind()) {
      case DATE, DATE_RANGE -> DateScale.read(option).option(input, option, defaultKeys);
      case NUMBER, NUMBER_RANGE -> NumberScale.read(option).option(input, option, defaultKeys);
      case TEXT -> TextSelection.option(input, TextType.read(arguments), option);
      case SINGLE_SELECT, MULTI_SELECT -> throw new IllegalStateException("A select has choices");
    };
  }
}
