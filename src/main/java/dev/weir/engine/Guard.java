package dev.weir.engine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// Judges DuckDB's parse of a query against allow-lists, before anything is prepared.
///
/// It visits every object of the tree, under whatever key, so a clause that a later DuckDB adds
/// cannot hide a subtree. An object with a `class` is an expression, one with only a `type` is a
/// clause, and either must be listed.
///
/// @param clauses such as `SELECT_NODE`, `JOIN` and `ORDER_MODIFIER`
/// @param expressions such as `COLUMN_REF` and `SUBQUERY`
public record Guard(
    Set<String> clauses,
    Set<String> expressions,
    Set<String> functions,
    Set<String> tableFunctions) {
  /// Something that the lists do not allow.
  public static final class Violation extends Exception {
    private static final long serialVersionUID = 1;

    /// What kind of thing it is.
    public enum Kind {
      CONSTRUCT,
      FUNCTION,
      TABLE_FUNCTION
    }

    private final Kind kind;
    private final String name;

    public Violation(Kind kind, String name) {
      super(name, null, false, false);
      this.kind = kind;
      this.name = name;
    }

    public Kind kind() {
      return kind;
    }

    public String name() {
      return name;
    }

    /// Such as "the function read_csv".
    public String phrase() {
      return switch (kind) {
        case CONSTRUCT -> name;
        case FUNCTION -> "the function " + name;
        case TABLE_FUNCTION -> "the table function " + name;
      };
    }
  }

  /// What a query reaches outside itself. The caller decides which tables it may.
  ///
  /// @param tables the names that no CTE of the query answers to, each as its parts
  public record Uses(List<List<String>> tables, List<JsonNode> calls, Set<String> tableFunctions) {}

  public Uses check(JsonNode query) throws Violation {
    Uses uses = new Uses(new ArrayList<>(), new ArrayList<>(), new HashSet<>());
    visit(query, Set.of(), uses);
    return uses;
  }

  /// A name as DuckDB compares it. Java's own folding would also equate letters outside ASCII.
  public static String fold(String name) {
    char[] letters = name.toCharArray();
    for (int index = 0; index < letters.length; index++) {
      if (letters[index] >= 'A' && letters[index] <= 'Z') {
        letters[index] = Character.toLowerCase(letters[index]);
      }
    }
    return new String(letters);
  }

  public static String functionName(JsonNode call) {
    return fold(call.path("function_name").asString(""));
  }

  public static List<JsonNode> arguments(JsonNode call) {
    return call.path("arguments")
        .valueStream()
        .map(argument -> argument.path("expression"))
        .toList();
  }

  public static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asString).toList();
  }

  private void visit(JsonNode node, Set<String> outerCtes, Uses uses) throws Violation {
    String type = node.path("type").asString("");
    if (node.has("class")) {
      checkExpression(node, uses);
    } else if (!type.isEmpty()) {
      checkClause(node, type, outerCtes, uses);
    }
    // A CTE is seen by those after it and by the query, but by itself only in a recursive step.
    Set<String> ctes = outerCtes;
    for (JsonNode cte : node.path("cte_map").path("map")) {
      visit(cte, ctes, uses);
      ctes = with(ctes, cte.path("key").asString(""));
    }
    if (node.isArray()) {
      visitAll(node, ctes, uses);
    }
    for (Map.Entry<String, JsonNode> child : node.properties()) {
      switch (type + "." + child.getKey()) {
        case String key when key.endsWith(".cte_map") -> {}
        case "RECURSIVE_CTE_NODE.right" -> {
          String name = node.path("cte_name").asString("");
          visit(child.getValue(), with(with(ctes, name), recurring(name)), uses);
        }
        case "TABLE_FUNCTION.function" -> visitAll(child.getValue(), ctes, uses);
        default -> visit(child.getValue(), ctes, uses);
      }
    }
  }

  private void visitAll(JsonNode container, Set<String> ctes, Uses uses) throws Violation {
    for (JsonNode child : container) {
      visit(child, ctes, uses);
    }
  }

  private void checkExpression(JsonNode node, Uses uses) throws Violation {
    require(expressions, node.path("class").asString(""));
    if (node.has("function_name")) {
      if (!functions.contains(functionName(node))) {
        throw new Violation(Violation.Kind.FUNCTION, functionName(node));
      }
      if (functionName(node).equals("strftime")
          && arguments(node).stream().noneMatch(Guard::isSafeFormat)) {
        throw new Violation(
            Violation.Kind.CONSTRUCT, "strftime with %n, or with a format that is not written out");
      }
      uses.calls().add(node);
    }
  }

  /// For `%n` DuckDB 2.0 reserves nine bytes and may write six. The rest is whatever the worker's
  /// memory held, which may be another caller's.
  private static boolean isSafeFormat(JsonNode argument) {
    String format = argument.path("literal").path("text").asString("");
    return format.contains("%") && !format.replace("%%", "").replace("%-", "%").contains("%n");
  }

  private void checkClause(JsonNode node, String type, Set<String> ctes, Uses uses)
      throws Violation {
    require(clauses, type);
    List<String> path = texts(node.path("qualified_name").path("path"));
    switch (type) {
      case "TABLE_FUNCTION" -> {
        String name = functionName(node.path("function"));
        if (!tableFunctions.contains(name)) {
          throw new Violation(Violation.Kind.TABLE_FUNCTION, name);
        }
        uses.tableFunctions().add(name);
      }
      case "BASE_TABLE" -> {
        boolean mayBeCte =
            path.size() == 1 || (path.size() == 2 && fold(path.getFirst()).equals("recurring"));
        if (!mayBeCte
            || !ctes.contains(
                path.size() == 1 ? fold(path.getLast()) : recurring(path.getLast()))) {
          uses.tables().add(path);
        }
      }
      case "SHOW_REF" -> {
        // Without a query of its own, SHOW lists the catalog or reads a setting.
        if (!node.has("query")) {
          throw new Violation(Violation.Kind.CONSTRUCT, "SHOW of anything but a table");
        }
      }
      default -> {}
    }
  }

  private static void require(Set<String> allowed, String type) throws Violation {
    if (!allowed.contains(type)) {
      throw new Violation(
          Violation.Kind.CONSTRUCT,
          switch (type) {
            case "SUBQUERY" -> "a subquery";
            case "STAR" -> "'*'";
            case "PARAMETER" -> "a parameter";
            default -> type.replaceAll("_(QUERY_NODE|NODE|MODIFIER|REF)$", "").replace('_', ' ');
          });
    }
  }

  /// Stands for `recurring.name`, which only a recursive step has. No identifier holds a NUL.
  private static String recurring(String name) {
    return "\0" + fold(name);
  }

  private static Set<String> with(Set<String> names, String name) {
    Set<String> more = new HashSet<>(names);
    more.add(fold(name));
    return more;
  }
}
