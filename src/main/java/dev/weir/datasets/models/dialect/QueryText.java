package dev.weir.datasets.models.dialect;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.Sql;
import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A rendered model: one query, whose placeholders are still names.
///
/// @param mark what a placeholder's name follows: `$` or `:`
public record QueryText(Dialect dialect, List<Token> tokens, char mark) {
  /// For a query that takes no placeholders.
  public static final char NO_MARK = ' ';

  /// Leaves out the comments and semicolons at either end.
  public static QueryText of(String sql, Dialect dialect, char mark) {
    List<Token> tokens = dialect.tokens(sql);
    int start = 0;
    int end = tokens.size();
    while (start < end && tokens.get(start).isBlank()) {
      start++;
    }
    while (end > start && (tokens.get(end - 1).isBlank() || tokens.get(end - 1).is(";"))) {
      end--;
    }
    return new QueryText(dialect, tokens.subList(start, end), mark);
  }

  /// A DuckDB query without parameters that is not looked into, so that it runs just as it was
  /// checked.
  public static QueryText verbatim(Sql query) {
    return new QueryText(Dialect.DUCKDB, List.of(Token.symbol(query.text())), NO_MARK);
  }

  public boolean isOneStatement() {
    return !tokens.isEmpty() && tokens.stream().noneMatch(token -> token.is(";"));
  }

  public String text() {
    return tokens.stream().map(Token::text).collect(joining());
  }

  /// Whether it has this name, bare or in double quotes.
  public boolean mentions(String name) {
    String quoted = Dialect.DUCKDB.quote(name);
    return tokens.stream()
        .anyMatch(token -> token.is(name) || token.text().equalsIgnoreCase(quoted));
  }

  /// Whether it calls one of DuckDB's readers, or has a path in place of a table.
  public boolean readsFiles() {
    List<Token> words = tokens.stream().filter(token -> !token.isBlank()).toList();
    for (int index = 1; index < words.size(); index++) {
      String before = words.get(index - 1).spelling();
      Token token = words.get(index);
      if ((token.is("(") && (before.startsWith("read_") || before.endsWith("_scan")))
          || ((before.equals("from") || before.equals("join"))
              && token.kind() == Token.Kind.TEXT
              && token.text().matches(".*\\.\\p{Alpha}\\w*'"))) {
        return true;
      }
    }
    return false;
  }

  /// The first placeholder that has no value. DuckDB has other uses for `:name`.
  public Optional<String> firstUnset(Map<String, Value> placeholders) {
    return tokens.stream()
        .filter(token -> isMarked(token) && (mark == '$' || dialect != Dialect.DUCKDB))
        .map(token -> token.text().substring(1))
        .filter(name -> !placeholders.containsKey(name))
        .findFirst();
  }

  /// The query with each placeholder's value bound, never spelt.
  public Sql bind(Map<String, Value> placeholders) {
    List<Sql> parts = new ArrayList<>();
    boolean followsIn = false;
    for (Token token : tokens) {
      Value value = isMarked(token) ? placeholders.get(token.text().substring(1)) : null;
      if (value != null) {
        parts.add(bound(value, followsIn));
      } else {
        // To PostgreSQL's driver a lone question mark is a parameter.
        parts.add(Sql.of(dialect == Dialect.POSTGRES && token.is("?") ? "??" : token.text()));
      }
      followsIn = token.isBlank() ? followsIn : token.is("in");
    }
    return Sql.join("", parts);
  }

  private boolean isMarked(Token token) {
    return token.kind() == Token.Kind.MARK && token.text().charAt(0) == mark;
  }

  private Sql bound(Value value, boolean followsIn) {
    if (value instanceof Value.Items(List<Value> items)) {
      Sql each = Sql.list(items, item -> bound(item, false));
      if (!followsIn) {
        return Sql.of("ARRAY[%s]", each);
      }
      return items.isEmpty()
          ? Sql.of("(SELECT NULL FROM (SELECT 1) AS one WHERE false)")
          : Sql.of("(%s)", each);
    }
    Sql parameter = Sql.bound(value);
    if (dialect != Dialect.DUCKDB) {
      return parameter;
    }
    return switch (value) {
      // DuckDB adds only 32-bit numbers to a date.
      case Value.Int(long number) when number == (int) number ->
          Sql.of("CAST(%s AS INTEGER)", parameter);
      case Value.Decimal _ -> Sql.of("CAST(%s AS HUGEINT)", parameter);
      case Value.Date _ -> Sql.of("CAST(%s AS DATE)", parameter);
      case Value.Timestamp _ -> Sql.of("CAST(%s AS TIMESTAMP)", parameter);
      default -> parameter;
    };
  }
}
