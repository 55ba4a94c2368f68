package dev.weir.tool;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A request that Weir will not carry out: what was wrong, then what would work.
///
/// The message goes to the caller as it stands, so it names only what that caller may see. Any
/// other exception is a fault of the server, and its text stays in the log.
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// A message may quote what the caller sent, which must not flood an agent's context.
  private static final int LONGEST_MESSAGE = 40_000;

  private final transient Code code;

  private Refusal(Code code, String message) {
    super(abridged(message), null, false, false);
    this.code = code;
  }

  @FormatMethod
  public static Refusal of(Code code, String format, @Nullable Object... arguments) {
    return new Refusal(code, String.format(Locale.ROOT, format, arguments));
  }

  /// Adds the spellings that the caller probably meant, if there are any.
  public Refusal suggesting(List<String> spellings) {
    return spellings.isEmpty()
        ? this
        : next(
            "Did you mean %s?",
            spellings.stream().map(each -> "'" + each + "'").collect(joining(" or ")));
  }

  /// Adds what would work.
  @FormatMethod
  public Refusal next(String format, @Nullable Object... arguments) {
    return new Refusal(code, getMessage() + " " + String.format(Locale.ROOT, format, arguments));
  }

  public Code code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /// Keeps both ends: what was wrong, and what would work.
  private static String abridged(String message) {
    if (message.codePointCount(0, message.length()) <= LONGEST_MESSAGE) {
      return message;
    }
    int kept = LONGEST_MESSAGE / 10;
    return message.substring(0, message.offsetByCodePoints(0, kept))
        + " … "
        + message.substring(message.offsetByCodePoints(message.length(), -kept));
  }
}
