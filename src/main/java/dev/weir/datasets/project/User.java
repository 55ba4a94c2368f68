package dev.weir.datasets.project;

import dev.weir.datasets.template.Datum;
import dev.weir.tool.Json;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A caller as a project sees one, and what templates know as `user`.
///
/// @param name empty for a guest
/// @param customFields every declared field
public record User(String name, Level level, ObjectNode customFields) {
  private static final String CUSTOM = "custom_fields.";

  /// What a parameter's `user_attribute` may name.
  public static List<String> attributes(UserFields declared) {
    return Stream.concat(
            Stream.of("access_level", "username"),
            declared.names().stream().map(name -> CUSTOM + name))
        .toList();
  }

  /// The groups that the user is in by one of the [#attributes]: none where a field has no value.
  public Set<String> groups(String attribute) {
    return switch (attribute) {
      case "access_level" -> Set.of(level.label());
      case "username" -> Set.of(name);
      default -> {
        JsonNode value = customFields.path(attribute.substring(CUSTOM.length()));
        yield (value.isArray() ? value.valueStream() : Stream.of(value))
            .filter(item -> !item.isNull())
            .map(item -> Datum.fromJson(item).print())
            .collect(Collectors.toUnmodifiableSet());
      }
    };
  }

  /// This user with the name, and each text among the fields, changed.
  public User withTexts(UnaryOperator<String> change) {
    ObjectNode fields = Json.object();
    customFields.forEachEntry((field, value) -> fields.set(field, withTexts(value, change)));
    return new User(change.apply(name), level, fields);
  }

  private static JsonNode withTexts(JsonNode value, UnaryOperator<String> change) {
    if (value.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(value.valueStream().map(item -> withTexts(item, change)).toList());
    }
    return value.isString() ? Json.MAPPER.stringNode(change.apply(value.asString())) : value;
  }

  public Datum asDatum() {
    ObjectNode fields = Json.object().put("username", name).put("access_level", level.label());
    return Datum.fromJson(fields.set("custom_fields", customFields));
  }
}
