package dev.weir.config;

import static dev.weir.tool.CommonCode.INVALID_SETTING;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// The value of each declared setting: from a flag, the environment, `weir.yml` or its default, in
/// that order. All are checked at the start.
public final class Settings {
  private record Given(String text, String where) {}

  private final Map<String, Given> values;

  private Settings(Map<String, Given> values) {
    this.values = values;
  }

  /// Reads them all. `flags` holds the text given on the command line, by the name of the setting.
  public static Settings read(
      List<Setting<?>> declared,
      Map<String, String> flags,
      Map<String, String> environment,
      Workspace workspace)
      throws IOException {
    Map<String, String> file = readFile(workspace.settingsFile(), declared);
    Map<String, Given> values = new HashMap<>();
    for (Setting<?> setting : declared) {
      Given given =
          given(flags, setting.name(), setting.flag())
              .or(
                  () ->
                      setting.variables().stream()
                          .flatMap(variable -> given(environment, variable, variable).stream())
                          .filter(each -> !each.text().isEmpty())
                          .findFirst())
              .or(() -> given(file, setting.name(), "'" + setting.name() + "' in weir.yml"))
              .orElse(new Given(setting.fallback(), "The default of " + setting.name()));
      Object _ = parse(setting, given);
      values.put(setting.name(), given);
    }
    return new Settings(values);
  }

  public <T> T get(Setting<T> setting) {
    return parse(
        setting,
        requireNonNull(values.get(setting.name()), () -> setting.name() + " was not declared"));
  }

  private static Optional<Given> given(Map<String, String> source, String key, String where) {
    return Optional.ofNullable(source.get(key)).map(text -> new Given(text.strip(), where));
  }

  private static <T> T parse(Setting<T> setting, Given given) {
    try {
      return setting.parser().apply(given.text());
    } catch (IllegalArgumentException e) {
      throw Refusal.of(
          INVALID_SETTING, "%s must be %s, not '%s'.", given.where(), e.getMessage(), given.text());
    }
  }

  private static Map<String, String> readFile(Path path, List<Setting<?>> declared)
      throws IOException {
    // Settings that were passed over in silence could be the ones that restrict the server.
    JsonNode document = Yaml.exists(path, INVALID_SETTING) ? Yaml.read(path) : Json.object();
    if (!document.isObject() && !document.isNull()) {
      throw Refusal.of(INVALID_SETTING, "%s must hold lines such as 'query_slots: 4'.", path);
    }
    List<String> names = declared.stream().map(Setting::name).sorted().toList();
    Map<String, String> values = new HashMap<>();
    document.forEachEntry(
        (key, value) -> {
          if (!names.contains(key)) {
            throw Refusal.of(INVALID_SETTING, "weir.yml has an unknown key '%s'.", key)
                .suggesting(Spelling.closest(key, names))
                .next("The keys are: %s.", String.join(", ", names));
          }
          if (!value.isNull()) {
            values.put(key, text(value));
          }
        });
    return values;
  }

  private static String text(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(Settings::text).collect(joining(","));
    }
    return value.isObject() ? value.toString() : value.asString("");
  }
}
