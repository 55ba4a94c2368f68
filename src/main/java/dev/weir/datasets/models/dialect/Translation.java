package dev.weir.datasets.models.dialect;

import dev.weir.engine.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Rewrites a query in another dialect for DuckDB, token by token: quoting, whole-number division,
/// `LIKE` and the place of nulls in an order.
///
/// It knows a short list of what means the same in both, and gives up on anything else. A function
/// that DuckDB merely also has may well give another number.
public final class Translation {
  /// What may stand before a bracket.
  private static final Set<String> SHARED =
      words(
          """
          select from join on using where and or not in exists as by having over filter when then
          else case between like limit offset union intersect except all distinct values
          count sum avg min max coalesce nullif abs round lower upper trim replace
          row_number rank dense_rank lag lead first_value last_value ntile
          """);

  private static final Map<Dialect, Set<String>> OWN =
      Map.of(
          Dialect.POSTGRES,
          words(
              """
              any cast numeric decimal extract floor ceil length greatest least concat string_agg
              bool_and bool_or split_part ilike
              """),
          Dialect.MYSQL,
          words("ifnull floor ceil char_length year month day"),
          Dialect.SQLITE,
          words("ifnull length instr"));

  private static final Set<String> OPERATORS = words("( ) , . + - * / = < > <= >= <> != :: ||");

  /// Keywords and types that DuckDB lacks, or takes in another sense.
  private static final Set<String> FOREIGN =
      words(
          """
          collate glob regexp rlike match similar div mod xor binary rollup interval escape float
          real money char character current_date current_time current_timestamp localtimestamp
          """);

  private static final Set<String> AFTER_ORDER =
      words(") limit offset fetch rows range groups union intersect except");

  private final Dialect dialect;
  private final List<Token> translated = new ArrayList<>();

  /// For each open bracket, whether an `ORDER BY` is being read within it.
  private final Deque<Boolean> isOrdering = new ArrayDeque<>(List.of(false));

  private String previous = "";
  private String beforePrevious = "";

  private Translation(Dialect dialect) {
    this.dialect = dialect;
  }

  /// Empty if the query holds anything that is not known to keep its meaning.
  public static Optional<QueryText> toDuckDb(QueryText query) {
    if (!isKnown(query)) {
      return Optional.empty();
    }
    Translation translation = new Translation(query.dialect());
    query.tokens().forEach(translation::add);
    translation.endSortKey();
    return Optional.of(new QueryText(Dialect.DUCKDB, translation.translated, query.mark()));
  }

  private static boolean isKnown(QueryText query) {
    Dialect dialect = query.dialect();
    List<Token> tokens = query.tokens().stream().filter(token -> !token.isBlank()).toList();
    // PostgreSQL's sum of big integers and its parts of dates divide with a fraction.
    boolean mayDivide =
        dialect != Dialect.POSTGRES || !(query.mentions("sum") || query.mentions("extract"));
    for (int index = 0; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      String word = token.spelling();
      boolean isCall = index + 1 < tokens.size() && tokens.get(index + 1).is("(");
      boolean isKnown =
          switch (token.kind()) {
            case WORD ->
                isCall
                    ? SHARED.contains(word) || OWN.getOrDefault(dialect, Set.of()).contains(word)
                    : !FOREIGN.contains(word) && !word.equals("numeric") && !word.equals("decimal");
            case SYMBOL ->
                OPERATORS.contains(word)
                    && (mayDivide || !word.equals("/"))
                    && (dialect != Dialect.MYSQL || !word.equals("||"));
            case TEXT -> !token.text().contains("\\");
            case NAME -> !isCall;
            case MARK, BLANK -> true;
          };
      if (!isKnown) {
        return false;
      }
    }
    return true;
  }

  private void add(Token token) {
    String word = token.spelling();
    if (token.isBlank()) {
      translated.add(new Token(Token.Kind.BLANK, " "));
      return;
    }
    if (word.equals(",") || AFTER_ORDER.contains(word)) {
      endSortKey();
    }
    if (word.equals("(")) {
      isOrdering.push(false);
    } else if (word.equals(")") && isOrdering.size() > 1) {
      isOrdering.pop();
    } else if (AFTER_ORDER.contains(word) || (word.equals("by") && previous.equals("order"))) {
      isOrdering.pop();
      isOrdering.push(word.equals("by"));
    }
    translated.add(respelt(token));
    beforePrevious = previous;
    previous = word;
  }

  /// DuckDB puts nulls last either way. To PostgreSQL they are the largest, to the others the
  /// least.
  private void endSortKey() {
    boolean nullsLead = previous.equals("desc") == (dialect == Dialect.POSTGRES);
    if (isOrdering.element() && nullsLead && !beforePrevious.equals("nulls")) {
      translated.add(Token.symbol(" NULLS FIRST "));
    }
  }

  private Token respelt(Token token) {
    String text = token.text();
    if (token.kind() == Token.Kind.NAME) {
      return new Token(Token.Kind.NAME, Sql.name(unquoted(text)).text());
    }
    if (token.kind() == Token.Kind.TEXT && text.startsWith("\"")) {
      return new Token(Token.Kind.TEXT, Sql.literal(unquoted(text)).text());
    }
    if (token.is("/") && dialect != Dialect.MYSQL) {
      return Token.symbol("//");
    }
    return token.is("like") && dialect != Dialect.POSTGRES
        ? new Token(Token.Kind.WORD, "ILIKE")
        : token;
  }

  private static String unquoted(String text) {
    String quote = text.substring(text.length() - 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }
}
