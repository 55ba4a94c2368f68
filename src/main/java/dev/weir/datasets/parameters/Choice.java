package dev.weir.datasets.parameters;

import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.Arguments;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.HostObject;
import dev.weir.datasets.template.Routine;
import dev.weir.datasets.template.TemplateError;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// One option of a select.
record Choice(
    Widget.Item item, boolean isDefault, Audience audience, Map<String, Datum> customFields)
    implements HostObject {
  /// The arguments of every method that reads a field.
  static final List<String> FIELD_ARGUMENTS = List.of("field", "default_field", "default");

  private static final List<String> OWN_KEYS =
      List.of("id", "label", "is_default", "custom_fields", "user_groups", "parent_option_ids");
  private static final List<String> DECIDING_KEYS =
      List.of("is_default", "user_groups", "parent_option_ids");

  /// Keys that are not its own are custom fields.
  static Choice read(Section option) {
    Map<String, Datum> fields = new LinkedHashMap<>();
    option
        .json()
        .forEachEntry(
            (key, value) -> {
              if (!OWN_KEYS.contains(key)) {
                refuseSlip(option, key);
                fields.put(key, Datum.fromJson(value));
              }
            });
    option
        .section("custom_fields")
        .json()
        .forEachEntry((key, value) -> fields.put(key, Datum.fromJson(value)));
    return new Choice(
        new Widget.Item(option.text("id"), option.text("label")),
        option.flag("is_default", false),
        Audience.read(option),
        fields);
  }

  /// A key that differs from one of ours only in its separators or capitals was meant to be that
  /// one.
  private static void refuseSlip(Section option, String key) {
    for (String own : DECIDING_KEYS) {
      if (key.replaceAll("[-_ ]", "").equalsIgnoreCase(own.replace("_", ""))) {
        throw option.fault("write '%s' as '%s', or put it under custom_fields.", key, own);
      }
    }
  }

  String id() {
    return item.id();
  }

  /// The `field`, else the `default_field`, else the `default`; the option itself if no field is
  /// named.
  Datum field(Arguments arguments) {
    Optional<String> name = arguments.optionalText("field");
    if (name.isEmpty()) {
      return this;
    }
    return field(name.get())
        .or(() -> arguments.optionalText("default_field").flatMap(this::field))
        .or(() -> arguments.optional("default"))
        .orElseThrow(
            () ->
                TemplateError.of(
                    "Option '%s' has no field '%s'. Add it, or give default_field or default.",
                    id(), name.get()));
  }

  Optional<Datum> field(String name) {
    return switch (name) {
      case "id" -> Optional.of(Datum.of(item.id()));
      case "label" -> Optional.of(Datum.of(item.label()));
      default -> Optional.ofNullable(customFields.get(name));
    };
  }

  @Override
  public String typeName() {
    return "option";
  }

  @Override
  public Optional<Datum> attribute(String name) {
    return switch (name) {
      case "get_custom_field" -> Optional.of(Routine.of(name, FIELD_ARGUMENTS, this::field));
      case "custom_fields" -> Optional.of(Datum.dict(allFields()));
      case "_identifier" -> field("id");
      case "_label" -> field("label");
      default -> field(name);
    };
  }

  private Map<String, Datum> allFields() {
    Map<String, Datum> all = new LinkedHashMap<>(customFields);
    all.put("id", Datum.of(item.id()));
    all.put("label", Datum.of(item.label()));
    return all;
  }
}
