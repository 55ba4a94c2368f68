package dev.weir.tool;

import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/// Writes a [Shape] in the subset of JSON Schema that every MCP client takes: one type for each
/// property, and no unions, references or `$schema`.
final class InputSchema {
  private InputSchema() {}

  static ObjectNode of(Shape shape) {
    ObjectNode schema = Json.object();
    return switch (shape) {
      case Shape.Text _, Shape.Anything _ -> schema.put("type", "string");
      case Shape.Int _, Shape.BigInt _ -> schema.put("type", "integer");
      case Shape.Real _ -> schema.put("type", "number");
      case Shape.Flag _ -> schema.put("type", "boolean");
      case Shape.Document _, Shape.MapOf _ -> schema.put("type", "object");
      case Shape.Choice choice -> {
        choice.constants().keySet().forEach(schema.put("type", "string").putArray("enum")::add);
        yield schema;
      }
      case Shape.ListOf(Shape item) -> schema.put("type", "array").set("items", of(item));
      case Shape.Fields fields -> {
        ObjectNode properties = schema.put("type", "object").putObject("properties");
        for (Argument argument : fields.arguments()) {
          properties.set(argument.name(), property(argument));
          if (argument.isRequired()) {
            schema.withArrayProperty("required").add(argument.name());
          }
        }
        yield schema;
      }
    };
  }

  private static ObjectNode property(Argument argument) {
    ObjectNode schema = of(argument.shape()).put("description", argument.doc());
    Range range = argument.range();
    if (range != null) {
      switch (argument.shape()) {
        // No agent plans around a text's limit, and a refusal names it.
        case Shape.Text _ -> {}
        case Shape.ListOf _ -> schema.put("maxItems", range.max());
        default -> schema.put("minimum", range.min()).put("maximum", range.max());
      }
    }
    Default fallback = argument.fallback();
    if (fallback != null && !Set.of("", "[]", "{}", "false").contains(fallback.value())) {
      boolean isText = schema.path("type").asString().equals("string");
      schema.set(
          "default",
          isText ? schema.stringNode(fallback.value()) : Json.MAPPER.readTree(fallback.value()));
    }
    return schema;
  }
}
