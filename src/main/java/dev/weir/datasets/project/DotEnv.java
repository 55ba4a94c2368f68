package dev.weir.datasets.project;

import dev.weir.tool.Refusal;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads `.env` files in the syntax of python-dotenv, which Squirrels uses.
final class DotEnv {
  private static final Pattern BLANK = Pattern.compile("\\s++|#[^\\r\\n]*+");
  private static final Pattern BINDING =
      Pattern.compile(
          """
          (?:export\\h++)? (?<name>[^=\\#\\s]++) \\h*+
          (?: = \\h*+ (?:
              '(?<single>(?:\\\\.|[^'\\\\])*+)'
            | "(?<double>(?:\\\\.|[^"\\\\])*+)"
            | (?<bare>(?!['"]) (?: (?<!\\h)\\# | [^\\#\\r\\n] )*+ ) ) )?
          \\h*+ (?:\\#[^\\r\\n]*+)? (?:\\R|\\z)
          """,
          Pattern.COMMENTS | Pattern.DOTALL);
  private static final Pattern SINGLE_ESCAPE = Pattern.compile("\\\\[\\\\']");
  private static final Pattern DOUBLE_ESCAPE = Pattern.compile("\\\\[\\\\'\"bfnrt]");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}:]*)(?::-([^}]*))?}");

  private DotEnv() {}

  /// Puts the file's variables over `variables`. `${NAME}` and `${NAME:-default}` mean those so
  /// far.
  static void read(String file, String text, Map<String, String> variables) {
    Matcher blank = BLANK.matcher(text);
    Matcher binding = BINDING.matcher(text);
    for (int at = 0; at < text.length(); ) {
      if (blank.region(at, text.length()).lookingAt()) {
        at = blank.end();
      } else if (binding.region(at, text.length()).lookingAt()) {
        value(binding)
            .ifPresent(value -> variables.put(binding.group("name"), expand(value, variables)));
        at = binding.end();
      } else {
        throw Refusal.of(
            DatasetCode.INVALID_PROJECT,
            "%s, line %d: write NAME=value, and close any quotes.",
            file,
            text.substring(0, at + 1).lines().count());
      }
    }
  }

  private static Optional<String> value(Matcher binding) {
    return Optional.ofNullable(binding.group("bare"))
        .map(String::strip)
        .or(() -> unescaped(binding.group("single"), SINGLE_ESCAPE))
        .or(() -> unescaped(binding.group("double"), DOUBLE_ESCAPE));
  }

  private static Optional<String> unescaped(@Nullable String quoted, Pattern escapes) {
    return Optional.ofNullable(quoted)
        .map(
            text ->
                escapes
                    .matcher(text)
                    .replaceAll(
                        escape -> Matcher.quoteReplacement(escape.group().translateEscapes())));
  }

  private static String expand(String value, Map<String, String> variables) {
    return REFERENCE
        .matcher(value)
        .replaceAll(
            reference ->
                Matcher.quoteReplacement(
                    variables.getOrDefault(
                        reference.group(1), Objects.requireNonNullElse(reference.group(2), ""))));
  }
}
