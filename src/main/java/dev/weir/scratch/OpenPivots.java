package dev.weir.scratch;

import dev.weir.engine.Result;
import dev.weir.engine.Sql;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Writes out the `IN` list of each `PIVOT … ON a` that has none, or has a subquery for one.
///
/// DuckDB would find the values in a statement of its own, which the guard is not shown and which
/// does not see the query's CTEs. Here that statement is an ordinary guarded query, and what
/// finally runs is exactly what the guard judged.
final class OpenPivots {
  static final int MOST_VALUES = 2000;

  private static final int MOST_LISTS = 16;

  /// Each takes a scan of the statement.
  private static final int MOST_PIVOTS = 100;

  private static final Set<String> JOINS_WITHOUT_CONDITION =
      Set.of("CROSS", "NATURAL", "POSITIONAL");
  private static final Set<String> AFTER_THE_COLUMNS =
      Set.of("USING", "GROUP", "ORDER", "LIMIT", "OFFSET", "UNION", "EXCEPT", "INTERSECT");
  private static final Set<String> QUERY_STARTS = Set.of("SELECT", "FROM", "WITH", "VALUES");

  /// `column` is the whole item of the `ON` list, and `values` writes a query for its values.
  private record Open(Tokens column, String expression, Supplier<String> values) {}

  private OpenPivots() {}

  static String closed(String sql, Evaluator evaluator) throws IOException, InterruptedException {
    String closed = sql;
    for (int round = 0; ; round++) {
      Optional<Open> next = firstOpen(Tokens.of(closed));
      if (next.isEmpty()) {
        return closed;
      }
      if (round == MOST_LISTS) {
        throw Refusal.of(
                CommonCode.TOO_LARGE,
                "One statement may PIVOT on %d columns without a list.",
                MOST_LISTS)
            .next("List the values with IN.");
      }
      Open open = next.get();
      Result values = evaluator.rowsOf(open.values().get(), MOST_VALUES);
      if (values.hasMore()) {
        throw Refusal.of(
                CommonCode.TOO_LARGE,
                "A PIVOT on %.100s would make over %d columns.",
                open.expression(),
                MOST_VALUES)
            .next("Filter first, or list the values with IN.");
      }
      String list =
          values.rows().rowCount() == 0
              ? "NULL"
              : Sql.list(values.rows().rows(), row -> Sql.literal(row.getFirst().text())).text();
      closed =
          closed.substring(0, open.column().get(0).start())
              + "("
              + open.expression()
              + ") IN ("
              + list
              + ")"
              + closed.substring(open.column().all().getLast().end());
    }
  }

  /// The earliest in the text, as the pivots that it reads are closed by then.
  private static Optional<Open> firstOpen(Tokens query) {
    List<Integer> pivots =
        IntStream.range(0, query.size())
            .filter(index -> query.get(index).is("PIVOT") || query.get(index).is("PIVOT_WIDER"))
            .boxed()
            .toList();
    if (pivots.size() > MOST_PIVOTS) {
      throw Refusal.of(CommonCode.TOO_LARGE, "One statement may PIVOT %d times.", MOST_PIVOTS)
          .next("Keep some of the results with CREATE TEMP TABLE first.");
    }
    return pivots.stream()
        .flatMap(pivot -> openColumns(query, pivot))
        .min(Comparator.comparingInt(open -> open.column().get(0).start()));
  }

  private static Stream<Open> openColumns(Tokens query, int pivot) {
    Tokens statement = query.from(pivot).withinBrackets();
    int on = ownOn(statement);
    Tokens columns = statement.from(on + 1);
    String source = statement.slice(1, on).text();
    return columns.slice(0, columns.indexOf(AFTER_THE_COLUMNS)).items().stream()
        .flatMap(
            column -> {
              int in = column.indexOf(Set.of("IN"));
              String expression = column.slice(0, in).text();
              boolean hasSubquery =
                  column.from(in + 1).startsWith("(")
                      && QUERY_STARTS.stream().anyMatch(column.from(in + 2)::startsWith);
              if (column.size() == 0 || (in < column.size() && !hasSubquery)) {
                return Stream.empty();
              }
              Supplier<String> values =
                  () ->
                      hasSubquery
                          ? "SELECT CAST(v AS VARCHAR) FROM "
                              + column.from(in + 1).text()
                              + " AS listed(v) WHERE v IS NOT NULL"
                          : "SELECT DISTINCT CAST((%1$s) AS VARCHAR) FROM %2$s WHERE (%1$s) IS NOT NULL ORDER BY 1"
                              .formatted(expression, source);
              return Stream.of(
                  new Open(column, expression, () -> underCtes(query, pivot, values.get())));
            });
  }

  /// Where the pivot's own `ON` is, after those of any joins; the size if it has none.
  private static int ownOn(Tokens statement) {
    int joinsAwaitingCondition = 0;
    for (int index = 1; index < statement.size(); index++) {
      String word =
          statement.get(index).depth() == statement.get(0).depth()
              ? statement.get(index).word()
              : "";
      if (word.equals("ON") && joinsAwaitingCondition == 0) {
        return index;
      }
      joinsAwaitingCondition += word.equals("JOIN") ? 1 : 0;
      joinsAwaitingCondition -=
          word.equals("ON") || word.equals("USING") || JOINS_WITHOUT_CONDITION.contains(word)
              ? 1
              : 0;
    }
    return statement.size();
  }

  /// Puts a query under the CTEs that are complete, and in scope, at a position.
  private static String underCtes(Tokens whole, int position, String query) {
    String wrapped = query;
    int depth = whole.get(position).depth();
    for (int index = position - 1; index >= 0; index--) {
      depth = Math.min(depth, whole.get(index).depth());
      boolean startsQuery = index == 0 || whole.get(index - 1).is("(");
      if (startsQuery && whole.get(index).is("WITH") && whole.get(index).depth() == depth) {
        String definitions = completeCtes(whole.slice(index, position));
        wrapped = definitions.isEmpty() ? wrapped : definitions + " FROM (" + wrapped + ")";
      }
    }
    return wrapped;
  }

  /// A `WITH` clause up to the last of its definitions that ends within `with`.
  private static String completeCtes(Tokens with) {
    int end = 0;
    for (int index = 1; index < with.size(); index++) {
      boolean startsBody =
          with.get(index).is("(")
              && with.get(index).depth() == with.get(0).depth()
              && Set.of("AS", "MATERIALIZED").contains(with.get(index - 1).word());
      int close = startsBody ? index + with.from(index).closing() : with.size();
      if (close < with.size()) {
        end = close + 1;
        if (!with.from(end).startsWith(",")) {
          break;
        }
      }
    }
    return with.slice(0, end).text();
  }
}
