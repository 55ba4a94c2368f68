package dev.weir.datasets.project;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The fields that a project adds to every user, under `user_fields` in `squirrels.yml`.
public record UserFields(List<Field> fields) {
  /// They stand beside the custom fields in requests and answers about a user.
  private static final Set<String> RESERVED =
      Set.of("username", "password", "access_level", "custom_fields");

  public enum Type {
    STRING(JsonNode::isString),
    INTEGER(JsonNode::isIntegralNumber),
    NUMBER(JsonNode::isNumber),
    BOOLEAN(JsonNode::isBoolean),
    /// Of texts.
    LIST(value -> value.isArray() && value.valueStream().allMatch(JsonNode::isString));

    @SuppressWarnings("ImmutableEnumChecker") // Each is a function of its argument alone.
    private final Predicate<JsonNode> test;

    Type(Predicate<JsonNode> test) {
      this.test = test;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /// One declared field.
  ///
  /// @param choices the only values allowed, if there are any
  /// @param fallback for guests, and for users who have no value; it may be JSON's null
  public record Field(
      String name,
      Type type,
      String description,
      List<JsonNode> choices,
      @JsonProperty("default") JsonNode fallback) {
    boolean takes(JsonNode value) {
      List<JsonNode> items = value.isArray() ? value.valueStream().toList() : List.of(value);
      List<String> allowed = choices.stream().map(JsonNode::toString).toList();
      return value.isNull()
          || (type.test.test(value)
              && (choices.isEmpty()
                  || items.stream().map(JsonNode::toString).allMatch(allowed::contains)));
    }

    String expected() {
      return "of type " + type.label() + (choices.isEmpty() ? "" : ", from " + choices);
    }
  }

  static UserFields read(Collection<Section> sections) {
    return new UserFields(sections.stream().map(UserFields::field).toList());
  }

  private static Field field(Section section) {
    section.allowing("name", "type", "description", "choices", "default");
    Field field =
        new Field(
            section.text("name"),
            section.choice("type", Type.class, Type.STRING),
            section.text("description", ""),
            section.items("choices"),
            section.has("default") ? section.json().path("default") : Json.MAPPER.nullNode());
    if (RESERVED.contains(field.name())) {
      throw section.fault("every user has '%s' already. Choose another name.", field.name());
    }
    if (!field.takes(field.fallback())) {
      throw section.fault("'default' must be %s, not %s.", field.expected(), field.fallback());
    }
    return field;
  }

  List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /// Every declared field: the stored value if there is one, else the default. A value that the
  /// declaration no longer takes becomes null, as the default might open more than it did.
  public ObjectNode complete(JsonNode stored) {
    ObjectNode values = Json.object();
    for (Field field : fields) {
      JsonNode value = stored.has(field.name()) ? stored.path(field.name()) : field.fallback();
      values.set(field.name(), field.takes(value) ? value : values.nullNode());
    }
    return values;
  }

  /// The given fields, once each is found to be declared and of its type.
  public ObjectNode checked(JsonNode given) {
    ObjectNode values = Json.object();
    given.forEachEntry(
        (name, value) -> {
          int position = names().indexOf(name);
          if (position < 0) {
            throw Refusal.of(DatasetCode.VALIDATION_ERROR, "Users have no field '%s'.", name)
                .suggesting(Spelling.closest(name, names()))
                .next("Declare it under user_fields in squirrels.yml.");
          }
          Field field = fields.get(position);
          if (!field.takes(value)) {
            throw Refusal.of(
                DatasetCode.VALIDATION_ERROR,
                "User field '%s' must be %s, not %s.",
                name,
                field.expected(),
                value);
          }
          values.set(name, value);
        });
    return values;
  }
}
