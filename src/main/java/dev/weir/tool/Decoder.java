package dev.weir.tool;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/// Turns a call's JSON arguments into its request record. It forgives how clients spell a value,
/// and never what the value is: nothing is rounded, dropped or ignored.
final class Decoder {
  private static final int QUOTED_LENGTH = 60;
  private static final int LONGEST_NUMBER = 400;

  private static final ClassValue<Constructor<?>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          try {
            Constructor<?> canonical =
                type.getDeclaredConstructor(
                    Arrays.stream(type.getRecordComponents())
                        .map(RecordComponent::getType)
                        .toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical;
          } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type + " is not a record", e);
          }
        }
      };

  private Decoder() {}

  /// Decodes `node`, which stands at `path` in the arguments; the root's path is empty.
  static Object decode(Shape shape, JsonNode node, String path) {
    return switch (shape) {
      case Shape.Anything _ -> node;
      case Shape.Text _ -> scalar(node, path, "text");
      case Shape.Int _ -> number(node, path, "a whole number", BigDecimal::intValueExact);
      case Shape.BigInt _ -> number(node, path, "a whole number", BigDecimal::longValueExact);
      case Shape.Real _ -> number(node, path, "a number", Decoder::finite);
      case Shape.Flag _ -> flag(node, path);
      case Shape.Document _ -> object(node, path);
      case Shape.Choice choice -> constant(choice, node, path);
      case Shape.ListOf(Shape item) -> list(item, node, path);
      case Shape.MapOf(Shape value) -> map(value, object(node, path), path);
      case Shape.Fields fields -> record(fields, object(node, path), path);
    };
  }

  private static Object record(Shape.Fields fields, JsonNode object, String path) {
    List<String> names = fields.arguments().stream().map(Argument::name).toList();
    for (String given : object.propertyNames()) {
      if (!names.contains(given)) {
        throw Refusal.of(INVALID_ARGUMENT, "Unknown argument '%s'.", below(path, given))
            .suggesting(Spelling.closest(given, names))
            .next("Valid arguments: %s.", names.isEmpty() ? "none" : String.join(", ", names));
      }
    }
    Object[] components =
        fields.arguments().stream()
            .map(
                argument ->
                    component(argument, object.path(argument.name()), below(path, argument.name())))
            .toArray();
    try {
      return CONSTRUCTORS.get(fields.type()).newInstance(components);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object component(Argument argument, JsonNode node, String path) {
    if (!isLeftOut(argument, node)) {
      Object value = decode(argument.shape(), node, path);
      checkRange(argument.range(), value, path);
      return argument.isOptional() ? Optional.of(value) : value;
    }
    if (argument.fallback() != null) {
      return decode(argument.shape(), StringNode.valueOf(argument.fallback().value()), path);
    }
    if (argument.isOptional()) {
      return Optional.empty();
    }
    throw Refusal.of(INVALID_ARGUMENT, "Argument '%s' is missing: %s", path, argument.doc());
  }

  /// Some models fill in every property, with null or empty text. Only a free value can mean the
  /// latter.
  private static boolean isLeftOut(Argument argument, JsonNode node) {
    boolean emptyMeansNothing =
        !argument.isRequired() && !(argument.shape() instanceof Shape.Anything);
    return node.isMissingNode()
        || node.isNull()
        || (emptyMeansNothing && node.isString() && node.asString().isEmpty());
  }

  private static void checkRange(@Nullable Range range, Object value, String path) {
    if (range == null) {
      return;
    }
    record Size(Number amount, String unit) {}
    Size size =
        switch (value) {
          case String text -> new Size(text.codePointCount(0, text.length()), " characters");
          case List<?> list -> new Size(list.size(), " items");
          default -> new Size((Number) value, "");
        };
    if (size.amount().doubleValue() < range.min() || size.amount().doubleValue() > range.max()) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "Argument '%s' takes %d to %d%s, not %s.",
          path,
          range.min(),
          range.max(),
          size.unit(),
          size.amount());
    }
  }

  private static List<Object> list(Shape item, JsonNode node, String path) {
    JsonNode array = Json.unquoted(node);
    if (!array.isArray()) {
      return List.of(decode(item, node, path + "[0]"));
    }
    return IntStream.range(0, array.size())
        .mapToObj(index -> decode(item, array.path(index), path + "[" + index + "]"))
        .toList();
  }

  private static Map<String, Object> map(Shape value, JsonNode object, String path) {
    Map<String, Object> entries = new LinkedHashMap<>();
    object.forEachEntry((key, node) -> entries.put(key, decode(value, node, below(path, key))));
    return Collections.unmodifiableMap(entries);
  }

  private static JsonNode object(JsonNode node, String path) {
    JsonNode object = Json.unquoted(node);
    if (!object.isObject()) {
      throw mismatch(node, path, "a JSON object");
    }
    return object;
  }

  private static Object constant(Shape.Choice choice, JsonNode node, String path) {
    String expected = "one of " + String.join(", ", choice.constants().keySet());
    Object constant = choice.constants().get(scalar(node, path, expected).toLowerCase(Locale.ROOT));
    if (constant == null) {
      throw mismatch(node, path, expected);
    }
    return constant;
  }

  private static boolean flag(JsonNode node, String path) {
    return switch (scalar(node, path, "true or false").toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw mismatch(node, path, "true or false");
    };
  }

  private static Object number(
      JsonNode node, String path, String expected, Function<BigDecimal, Object> exactly) {
    String text = scalar(node, path, expected).strip();
    if (text.length() > LONGEST_NUMBER) {
      throw mismatch(node, path, expected);
    }
    try {
      return exactly.apply(new BigDecimal(text));
    } catch (NumberFormatException | ArithmeticException _) {
      throw mismatch(node, path, expected);
    }
  }

  private static double finite(BigDecimal number) {
    double value = number.doubleValue();
    if (Double.isInfinite(value)) {
      throw new ArithmeticException("out of range");
    }
    return value;
  }

  private static String scalar(JsonNode node, String path, String expected) {
    if (!node.isValueNode() || node.isNull()) {
      throw mismatch(node, path, expected);
    }
    return node.asString();
  }

  private static Refusal mismatch(JsonNode node, String path, String expected) {
    String given = node.toString();
    return Refusal.of(
        INVALID_ARGUMENT,
        "%s must be %s, not %s.",
        path.isEmpty() ? "The arguments" : "Argument '" + path + "'",
        expected,
        given.length() > QUOTED_LENGTH ? given.substring(0, QUOTED_LENGTH) + "…" : given);
  }

  private static String below(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
