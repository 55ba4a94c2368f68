package dev.weir.datasets.project;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import dev.weir.config.Yaml;
import dev.weir.datasets.template.Template;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// A mapping in one of a project's YAML files. It knows its place, so every fault names it. A key
/// with no value counts as left out.
///
/// @param place such as `squirrels.yml, parameters 'city', data_source`
public record Section(String place, JsonNode json) {
  public Section {
    if (!json.isObject() && !json.isNull() && !json.isMissingNode()) {
      throw Refusal.of(
          DatasetCode.INVALID_PROJECT, "%s must hold lines such as 'key: value'.", place);
    }
  }

  public static Section read(Path root, String file) throws IOException {
    return parse(file, TextFile.read(root, file));
  }

  /// Reads a file that is Jinja first, with `env_vars`.
  public static Section render(Path root, String file, Environment environment) throws IOException {
    Template template = Template.compile(new Template.Source(file, TextFile.read(root, file)));
    return parse(file, template.render(Map.of("env_vars", environment.asDatum())));
  }

  private static Section parse(String file, String text) {
    return new Section(file, Yaml.parse(file, text, new PythonYaml()));
  }

  /// Refuses every other key, as a misspelt one would be ignored.
  @CanIgnoreReturnValue
  public Section allowing(String... keys) {
    return allowing(List.of(keys));
  }

  @CanIgnoreReturnValue
  public Section allowing(List<String> keys) {
    for (String key : json.propertyNames()) {
      if (!keys.contains(key)) {
        throw fault("unknown key '%s'.", key)
            .suggesting(Spelling.closest(key, keys))
            .next("The keys are: %s.", String.join(", ", keys));
      }
    }
    return this;
  }

  public boolean has(String key) {
    return json.hasNonNull(key);
  }

  public String text(String key) {
    return optionalText(key).orElseThrow(() -> fault("'%s' is missing.", key));
  }

  public String text(String key, String fallback) {
    return optionalText(key).orElse(fallback);
  }

  public Optional<String> optionalText(String key) {
    return has(key) ? Optional.of(text(key, json.path(key))) : Optional.empty();
  }

  /// A list of texts, or one alone.
  public List<String> texts(String key) {
    return items(key).stream().map(item -> text(key, item)).toList();
  }

  /// A list's items, or one value alone.
  public List<JsonNode> items(String key) {
    JsonNode value = json.path(key);
    return has(key) && !value.isArray() ? List.of(value) : value.valueStream().toList();
  }

  public boolean flag(String key, boolean fallback) {
    return switch (has(key)
        ? json.path(key).asString("").toLowerCase(Locale.ROOT)
        : String.valueOf(fallback)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw fault("'%s' must be true or false, not %s.", key, json.path(key));
    };
  }

  /// A constant by its name, in any letter case.
  public <E extends Enum<E>> E choice(String key, Class<E> type, E fallback) {
    return has(key)
        ? choice(
            key, List.of(type.getEnumConstants()), each -> each.name().toLowerCase(Locale.ROOT))
        : fallback;
  }

  /// One of `choices` by its spelling, in any letter case.
  public <T> T choice(String key, List<T> choices, Function<T, String> spelling) {
    String given = text(key);
    List<String> spellings = choices.stream().map(spelling).toList();
    return choices.stream()
        .filter(choice -> spelling.apply(choice).equalsIgnoreCase(given))
        .findFirst()
        .orElseThrow(
            () ->
                fault("'%s' cannot be '%s'.", key, given)
                    .suggesting(Spelling.closest(given, spellings))
                    .next("It is one of: %s.", String.join(", ", spellings)));
  }

  /// Empty if the key is left out.
  public Section section(String key) {
    return new Section(place + ", " + key, json.path(key));
  }

  /// The mappings in a list, each placed by its `name`, or else by its position.
  public List<Section> sections(String key) {
    if (has(key) && !json.path(key).isArray()) {
      throw fault("'%s' must be a list, with '- ' before each item.", key);
    }
    List<Section> sections = new ArrayList<>();
    for (JsonNode item : json.path(key)) {
      String name = item.path("name").asString(item.path("arguments").path("name").asString(""));
      String which = name.isEmpty() ? "item " + (sections.size() + 1) : "'" + name + "'";
      sections.add(new Section(place + ", " + key + " " + which, item));
    }
    return sections;
  }

  @FormatMethod
  public Refusal fault(String format, @Nullable Object... arguments) {
    return Refusal.of(
        DatasetCode.INVALID_PROJECT,
        "%s: %s",
        place,
        String.format(Locale.ROOT, format, arguments));
  }

  private String text(String key, JsonNode value) {
    if (!value.isString() && !value.isNumber()) {
      throw fault("'%s' must be text, but YAML reads it as %s. Put it in quotes.", key, value);
    }
    return value.asString();
  }
}
