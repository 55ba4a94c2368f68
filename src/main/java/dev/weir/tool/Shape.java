package dev.weir.tool;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The form of an argument, read from its Java type. Schema and decoding both come from here, so
/// they cannot drift.
///
/// | Java type | Declared as | Also takes |
/// |---|---|---|
/// | `String` | string | a number or a boolean |
/// | `int`, `long`, `double`, `boolean` | the same | its text |
/// | an enum | string, one of `toString()` in lower case | any letter case |
/// | `List<T>` | array | its JSON text; one bare item |
/// | a record, `Map<String, T>`, `ObjectNode` | object | its JSON text |
/// | `JsonNode` | string, as clients refuse unions | anything, passed on as it came |
sealed interface Shape {
  record Text() implements Shape {}

  record Int() implements Shape {}

  record BigInt() implements Shape {}

  record Real() implements Shape {}

  record Flag() implements Shape {}

  record Anything() implements Shape {}

  record Document() implements Shape {}

  record Choice(SequencedMap<String, Object> constants) implements Shape {}

  record ListOf(Shape item) implements Shape {}

  record MapOf(Shape value) implements Shape {}

  record Fields(Class<?> type, List<Argument> arguments) implements Shape {}

  static Shape of(Type type) {
    return switch (type) {
      case Class<?> plain when plain == String.class -> new Text();
      case Class<?> plain when plain == int.class || plain == Integer.class -> new Int();
      case Class<?> plain when plain == long.class || plain == Long.class -> new BigInt();
      case Class<?> plain when plain == double.class || plain == Double.class -> new Real();
      case Class<?> plain when plain == boolean.class || plain == Boolean.class -> new Flag();
      case Class<?> plain when plain == JsonNode.class -> new Anything();
      case Class<?> plain when plain == ObjectNode.class -> new Document();
      case Class<?> plain when plain.isEnum() -> choice(plain);
      case Class<?> plain when plain.isRecord() -> fields(plain);
      case ParameterizedType list when list.getRawType() == List.class ->
          new ListOf(of(list.getActualTypeArguments()[0]));
      case ParameterizedType map when map.getRawType() == Map.class ->
          new MapOf(of(map.getActualTypeArguments()[1]));
      default -> throw new IllegalArgumentException("No argument can have the type " + type);
    };
  }

  static Fields fields(Class<?> type) {
    return new Fields(type, Arrays.stream(type.getRecordComponents()).map(Argument::of).toList());
  }

  private static Choice choice(Class<?> type) {
    SequencedMap<String, Object> constants = new LinkedHashMap<>();
    for (Object constant : type.getEnumConstants()) {
      constants.put(constant.toString().toLowerCase(Locale.ROOT), constant);
    }
    return new Choice(constants);
  }
}
