package dev.weir.datasets.models;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.models.dialect.Token;
import dev.weir.datasets.project.User;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.HostObject;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Keeps a user's name and fields inside the quotes that a template prints them in.
///
/// A template can cut and join text in any way, so the finished SQL does not tell whose a quote is.
/// For the rare user whose text has a mark that could end a literal or a comment, a model is
/// therefore rendered twice: with the real text, and with a stand-in for each mark. The second
/// shows where the marks land, and there each is written as that place needs. The first shows that
/// the template did not decide differently for the stand-ins.
public final class UserText implements HostObject {
  /// The variable that carries it to the models. No template can spell this name.
  public static final String VARIABLE = "user text";

  private static final String MARKS = "'\"`\\$*\n\r";

  /// What could end a literal or a comment. A lone `*` or `$` cannot.
  private static final Pattern ENDING = Pattern.compile("['\"`\\\\\n\r]|.\\$|\\$.|\\*/|/\\*");

  /// Unicode keeps the code points from here on for a program's own use.
  private static final char FIRST_STAND_IN = '\uFDD0';

  private static final CharMatcher MARK = CharMatcher.anyOf(MARKS);
  private static final CharMatcher STAND_IN =
      CharMatcher.inRange(FIRST_STAND_IN, (char) (FIRST_STAND_IN + MARKS.length() - 1));

  private final List<String> texts;
  private final Supplier<Map<String, Datum>> variables;

  private UserText(List<String> texts, Supplier<Map<String, Datum>> variables) {
    this.texts = texts;
    this.variables = Suppliers.memoize(variables::get);
  }

  /// Empty if the user's text is harmless wherever it stands.
  ///
  /// @param variablesOf what templates see of a call by that user, with placeholders of its own
  public static Optional<UserText> of(User user, Function<User, Map<String, Datum>> variablesOf) {
    List<String> marked = new ArrayList<>();
    User masked =
        user.withTexts(
            text -> {
              if (!ENDING.matcher(text).find()) {
                return text;
              }
              marked.add(text);
              return masked(text);
            });
    return marked.isEmpty()
        ? Optional.empty()
        : Optional.of(new UserText(marked, () -> variablesOf.apply(masked)));
  }

  /// The model's SQL, in which the user's text is only text.
  ///
  /// @param real as rendered with the user's real text
  /// @param render renders it again with these variables in place of the call's
  String contained(
      String model, Dialect dialect, String real, Function<Map<String, Datum>, String> render) {
    String masked;
    try {
      masked = render.apply(variables.get());
    } catch (Refusal _) {
      // As when the template looks the text up in a dict.
      return Optional.of(real).filter(this::hasNoRawText).orElseThrow(() -> refusal(model));
    }
    List<Token> tokens = dialect.tokens(masked);
    List<Token> realTokens = dialect.tokens(real);
    if (real.equals(masked) || (hasNoRawText(real) && shape(tokens).equals(shape(realTokens)))) {
      return real;
    }
    List<String> written =
        tokens.stream()
            .map(token -> written(token, dialect).orElseThrow(() -> refusal(model)))
            .toList();
    CharMatcher either = MARK.or(STAND_IN);
    if (either.removeFrom(real).equals(either.removeFrom(masked))) {
      return String.join("", written);
    }
    // The template decided by the marks, so only the real rendering is right, if it is safe.
    Set<String> realTexts = realTokens.stream().map(Token::text).collect(Collectors.toSet());
    boolean isEscaped =
        IntStream.range(0, tokens.size())
            .filter(index -> STAND_IN.matchesAnyOf(tokens.get(index).text()))
            .allMatch(index -> realTexts.contains(written.get(index)));
    if (isEscaped && hasNoRawText(real)) {
      return real;
    }
    throw refusal(model);
  }

  private boolean hasNoRawText(String sql) {
    String folded = sql.toLowerCase(Locale.ROOT);
    return texts.stream().noneMatch(text -> folded.contains(text.toLowerCase(Locale.ROOT)));
  }

  /// The query without what its literals and comments hold.
  private static List<String> shape(List<Token> tokens) {
    return tokens.stream()
        .map(
            token ->
                token.isBlank() || token.kind() == Token.Kind.TEXT
                    ? token.kind().name()
                    : token.text())
        .toList();
  }

  /// The token with its marks back, if it can hold them.
  private static Optional<String> written(Token token, Dialect dialect) {
    String text = token.text();
    if (STAND_IN.matchesNoneOf(text)) {
      return Optional.of(text);
    }
    if (token.isBlank()) {
      return Optional.of(STAND_IN.replaceFrom(text, ' '));
    }
    if (token.kind() != Token.Kind.TEXT && token.kind() != Token.Kind.NAME) {
      return Optional.empty();
    }
    char quote = text.charAt(text.length() - 1);
    boolean hasEscapes =
        token.kind() == Token.Kind.TEXT
            && (dialect == Dialect.MYSQL || Character.isLetter(text.charAt(0)));
    for (int index = 0; index < MARKS.length(); index++) {
      char mark = MARKS.charAt(index);
      boolean isDoubled = (mark == quote && mark != '$') || (mark == '\\' && hasEscapes);
      text =
          text.replace(
              Character.toString(FIRST_STAND_IN + index),
              Character.toString(mark).repeat(isDoubled ? 2 : 1));
    }
    return Optional.of(text).filter(whole -> dialect.tokens(whole).size() == 1);
  }

  private static String masked(String text) {
    String masked = text;
    for (int index = 0; index < MARKS.length(); index++) {
      masked = masked.replace(MARKS.charAt(index), (char) (FIRST_STAND_IN + index));
    }
    return masked;
  }

  private static Refusal refusal(String model) {
    return Refusal.of(
            CommonCode.UNSUPPORTED,
            "The model '%s' prints your name or one of your fields where its quotes or other marks"
                + " would change the query.",
            model)
        .next("Its author must print it with | quote, or bind it with set_placeholder.");
  }

  @Override
  public String typeName() {
    return VARIABLE;
  }

  @Override
  public Optional<Datum> attribute(String name) {
    return Optional.empty();
  }
}
