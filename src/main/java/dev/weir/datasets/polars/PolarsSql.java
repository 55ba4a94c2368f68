package dev.weir.datasets.polars;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.engine.Guard;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Turns a query in Polars' dialect over the table `result` into DuckDB SQL with the same answer.
///
/// DuckDB parses the text and the guard judges the tree. The tree is then written out afresh, with
/// names bound and types worked out by Polars' rules, as those decide the answer: `2.5` is a float
/// there, and a decimal keeps its scale. Whatever has no known translation is refused, and nothing
/// of the caller's reaches the new text but quoted literals and column names.
public final class PolarsSql {
  private static final long MOST_REMEMBERED_CHARACTERS = 4_000_000;

  private record Question(String query, List<Column> columns) {}

  /// In a class of its own, so that the tables of functions load with the first query.
  private static final class Lists {
    static final Guard GUARD =
        new Guard(
            Set.of(
                "SELECT_NODE",
                "SET_OPERATION_NODE",
                "BASE_TABLE",
                "SUBQUERY",
                "JOIN",
                "EXPRESSION_LIST",
                "EMPTY",
                "ORDER_MODIFIER",
                "LIMIT_MODIFIER",
                "DISTINCT_MODIFIER",
                "ORDER_DEFAULT",
                "ASCENDING",
                "DESCENDING"),
            Set.of(
                "BETWEEN",
                "CASE",
                "CAST",
                "COLUMN_REF",
                "COMPARISON",
                "CONJUNCTION",
                "CONSTANT",
                "FUNCTION",
                "OPERATOR",
                "STAR",
                "SUBQUERY",
                "TYPE",
                "WINDOW"),
            Stream.of(Functions.ALL.names(), Aggregates.NAMES, Windows.NAMES)
                .flatMap(Set::stream)
                .collect(Collectors.toSet()),
            Set.of());

    private Lists() {}
  }

  private final Cache<Question, Sql> translations =
      Caffeine.newBuilder()
          .maximumWeight(MOST_REMEMBERED_CHARACTERS)
          .weigher((Question question, Sql sql) -> question.query().length() + sql.text().length())
          .build();

  /// The answer has no parameters, and may stand inside brackets.
  ///
  /// @param session only parses, and is not used for a query seen lately
  /// @param columns those of `result`, which is stored in the order of its column `_row_num`
  public Sql translate(Session session, String query, List<Column> columns)
      throws InterruptedException {
    Question question = new Question(Parsing.limited(query), List.copyOf(columns));
    Sql sql = translations.getIfPresent(question);
    if (sql == null) {
      JsonNode tree = Parsing.tree(session, Spellings.forDuckDb(query));
      guard(tree);
      sql = new Sql(Queries.over(columns).answer(tree), List.of());
      translations.put(question, sql);
    }
    return sql;
  }

  /// Tables need no check here, as only `result` and CTEs can be bound.
  private static void guard(JsonNode tree) {
    try {
      Guard.Uses _ = Lists.GUARD.check(tree);
    } catch (Guard.Violation violation) {
      Refusal refusal = Invalid.unsupported(violation.phrase());
      throw violation.kind() == Guard.Violation.Kind.FUNCTION
          ? refusal.suggesting(
              Spelling.closest(violation.name(), new TreeSet<>(Lists.GUARD.functions())))
          : refusal.next("It takes one SELECT over the table result.");
    }
  }
}
