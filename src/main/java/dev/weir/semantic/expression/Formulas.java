package dev.weir.semantic.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.Engine;
import dev.weir.engine.Guard;
import dev.weir.engine.Session;
import dev.weir.engine.SqlTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Parses a model's formulas. A shared model is not trusted, so the parser runs in a worker, the
/// guard judges its tree, and no text of the model's is ever run: only SQL written anew from the
/// [Expression].
public final class Formulas {
  private static final int LONGEST = 4000;
  private static final String OPENING = "SELECT (";

  /// The trees of so much text fit in one reply of a worker.
  private static final int BATCH_CHARACTERS = 30_000;

  private static final Pattern PLAIN_NAME = Pattern.compile("(?i)(?!(true|false|null)$)[a-z_]\\w*");
  private static final Set<String> BARE_SELECT =
      Set.of(
          "type",
          "cte_map",
          "select_list",
          "from_table",
          "aggregate_handling",
          "query_location",
          "query_location_length");

  private static final Guard GUARD =
      new Guard(
          Set.of("ORDER_MODIFIER", "ORDER_DEFAULT", "ASCENDING", "DESCENDING"),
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
              "TYPE",
              "WINDOW"),
          Stream.concat(Scalar.BY_SPELLING.keySet().stream(), Fold.BY_SPELLING.keySet().stream())
              .collect(Collectors.toUnmodifiableSet()),
          Set.of());

  /// A formula's text, with the one thing in which dialects differ for Weir.
  public record Text(String sql, Nulls nulls) {}

  /// Where a window sorts NULL when it does not say.
  public enum Nulls {
    LAST,
    /// Last when ascending and first when descending, as Ossie's own dialect has it.
    LARGEST
  }

  private Formulas() {}

  /// The tree of each text.
  public static Map<Text, Parsed> parse(Engine engine, Collection<Text> texts)
      throws IOException, InterruptedException {
    Map<Text, Parsed> parsed = new HashMap<>();
    List<Text> pending = new ArrayList<>();
    for (Text text : new LinkedHashSet<>(texts)) {
      withoutParser(text.sql())
          .ifPresentOrElse(tree -> parsed.put(text, tree), () -> pending.add(text));
    }
    for (List<Text> batch : batches(pending)) {
      try (Session session = engine.openForParsing()) {
        List<SqlTree> trees =
            SqlTree.parse(
                session, batch.stream().map(text -> OPENING + text.sql() + "\n)").toList());
        for (int index = 0; index < batch.size(); index++) {
          parsed.put(batch.get(index), judge(batch.get(index), trees.get(index)));
        }
      }
    }
    return parsed;
  }

  private static List<List<Text>> batches(List<Text> texts) {
    List<List<Text>> batches = new ArrayList<>();
    int room = 0;
    for (Text text : texts) {
      if (text.sql().length() >= room) {
        batches.add(new ArrayList<>());
        room = BATCH_CHARACTERS;
      }
      batches.getLast().add(text);
      room -= OPENING.length() + text.sql().length();
    }
    return batches;
  }

  /// Most fields are a bare column, which may then be named by a keyword, such as `order`.
  private static Optional<Parsed> withoutParser(String text) {
    if (text.length() > LONGEST) {
      return Optional.of(new Parsed.Unsafe(text, "over " + LONGEST + " characters"));
    }
    if (text.indexOf('\0') >= 0) {
      return Optional.of(new Parsed.Unsafe(text, "a NUL character"));
    }
    return PLAIN_NAME.matcher(text).matches()
        ? Optional.of(new Parsed.Safe(TreeReader.name(List.of(text))))
        : Optional.empty();
  }

  private static Parsed judge(Text formula, SqlTree tree) {
    String text = formula.sql();
    return switch (tree) {
      case SqlTree.Malformed malformed ->
          new Parsed.Unsafe(
              text,
              "a mistake: "
                  + (malformed.position() > (OPENING + text).getBytes(UTF_8).length
                      ? "it ends too soon"
                      : malformed.message()));
      case SqlTree.Parsed(JsonNode select) when isOneExpression(select) -> {
        try {
          JsonNode expression = select.path("select_list").path(0);
          Guard.Uses _ = GUARD.check(expression);
          if (formula.nulls() == Nulls.LARGEST) {
            expression.findParents("null_order").forEach(Formulas::sortNullAsLargest);
          }
          yield new Parsed.Safe(TreeReader.read(expression));
        } catch (Guard.Violation violation) {
          yield new Parsed.Unsafe(text, violation.phrase() + ", which models may not use");
        }
      }
      case SqlTree.Parsed _, SqlTree.NotOneQuery _ ->
          new Parsed.Unsafe(text, "more than one expression");
    };
  }

  private static void sortNullAsLargest(JsonNode order) {
    if (order.path("type").asString("").equals("DESCENDING")
        && !order.path("null_order").asString("").startsWith("NULLS")) {
      ((ObjectNode) order).put("null_order", "NULLS FIRST");
    }
  }

  private static boolean isOneExpression(JsonNode select) {
    return BARE_SELECT.containsAll(select.propertyNames())
        && select.path("select_list").size() == 1
        && select.path("from_table").path("type").asString("").equals("EMPTY");
  }
}
