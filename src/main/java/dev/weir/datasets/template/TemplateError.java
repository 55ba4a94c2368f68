package dev.weir.datasets.template;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.tool.Refusal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A mistake in a template, found where its file and line are not known. Rendering adds them.
public final class TemplateError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private TemplateError(String message) {
    super(message, null, false, false);
  }

  @FormatMethod
  public static TemplateError of(String format, @Nullable Object... arguments) {
    return new TemplateError(String.format(Locale.ROOT, format, arguments));
  }

  static TemplateError expected(String what, Datum found) {
    return found instanceof Datum.Undefined undefined
        ? undefined.error()
        : of("Expected %s, not a value of type %s.", what, found.typeName());
  }

  Refusal at(String file, int line) {
    return Refusal.of(TemplateCode.INVALID_TEMPLATE, "%s, line %d: %s", file, line, getMessage());
  }
}
