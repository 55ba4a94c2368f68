package dev.weir.tool;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// One component of a request record, under its snake_case name.
record Argument(
    String name,
    String doc,
    Shape shape,
    boolean isOptional,
    @Nullable Default fallback,
    @Nullable Range range) {
  private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

  static Argument of(RecordComponent component) {
    Doc doc = requireNonNull(component.getAnnotation(Doc.class), () -> component + " needs a @Doc");
    boolean isOptional = component.getType() == Optional.class;
    Type type =
        isOptional
            ? ((ParameterizedType) component.getGenericType()).getActualTypeArguments()[0]
            : component.getGenericType();
    return new Argument(
        CAPITAL.matcher(component.getName()).replaceAll("_$0").toLowerCase(Locale.ROOT),
        doc.value(),
        Shape.of(type),
        isOptional,
        component.getAnnotation(Default.class),
        component.getAnnotation(Range.class));
  }

  boolean isRequired() {
    return !isOptional && fallback == null;
  }
}
