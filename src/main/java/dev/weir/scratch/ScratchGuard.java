package dev.weir.scratch;

import static dev.weir.scratch.ScratchCode.FORBIDDEN_SQL;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.Guard;
import dev.weir.engine.ReadOnlyGuard;
import dev.weir.engine.Session;
import dev.weir.engine.SqlTree;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// The first line of defence: lets through only a query that reads, and reads nothing but scratch
/// tables.
final class ScratchGuard {
  private static final Set<String> TABLE_FUNCTIONS =
      Set.of(
          "range",
          "generate_series",
          "unnest",
          "repeat",
          "repeat_row",
          "json_each",
          "json_tree",
          "pg_timezone_names",
          "pragma_version",
          "pragma_platform",
          "pragma_collations");
  private static final Set<String> OWN_SCHEMAS = Set.of("temp", "main");

  private final Guard guard;
  private final String readers;

  ScratchGuard(SqlAdditions additions) {
    guard = ReadOnlyGuard.with(additions.functionNames(), TABLE_FUNCTIONS);
    readers =
        Stream.concat(
                Stream.of("range", "generate_series", "unnest", "json_each"),
                additions.sources().stream().map(TableSource::name))
            .collect(joining(", "));
  }

  Query check(Session session, String sql) throws InterruptedException {
    return switch (SqlTree.parse(session, List.of(sql)).getFirst()) {
      case SqlTree.Parsed(JsonNode node) -> check(sql, node);
      case SqlTree.Malformed malformed -> throw SqlErrors.malformed(sql, malformed);
      case SqlTree.NotOneQuery _ ->
          throw Refusal.of(
                  FORBIDDEN_SQL,
                  "This is not one query that only reads, or is a view with a PIVOT that has no IN"
                      + " list.")
              .next(Statement.FORMS);
    };
  }

  private Query check(String sql, JsonNode tree) {
    Guard.Uses uses;
    try {
      uses = guard.check(tree);
    } catch (Guard.Violation violation) {
      throw refusal(violation);
    }
    Set<String> tables = new LinkedHashSet<>();
    uses.tables().forEach(path -> tables.add(tableName(path)));
    Set<String> functions = new HashSet<>();
    Set<String> variables = new LinkedHashSet<>();
    for (JsonNode call : uses.calls()) {
      functions.add(Guard.functionName(call));
      if (Guard.functionName(call).equals("getvariable")) {
        variables.add(variableName(call));
      }
    }
    return new Query(sql, tree, tables, variables, functions, !uses.tableFunctions().isEmpty());
  }

  /// A name in any other schema stays whole, and so matches no scratch table.
  private static String tableName(List<String> path) {
    boolean isOwn =
        path.subList(0, path.size() - 1).stream().map(Guard::fold).allMatch(OWN_SCHEMAS::contains);
    return isOwn ? path.getLast() : String.join(".", path);
  }

  private static String variableName(JsonNode call) {
    List<JsonNode> arguments = Guard.arguments(call);
    JsonNode literal = arguments.size() == 1 ? arguments.getFirst().path("literal") : Json.object();
    if (!literal.has("text")) {
      throw Refusal.of(FORBIDDEN_SQL, "getvariable takes the variable's name as plain text.")
          .next("Write getvariable('name').");
    }
    return literal.path("text").asString();
  }

  private Refusal refusal(Guard.Violation violation) {
    Refusal refusal = Refusal.of(FORBIDDEN_SQL, "run_sql does not have %s.", violation.phrase());
    return switch (violation.kind()) {
      case CONSTRUCT -> refusal.next("It only reads, and takes values written into the SQL.");
      case FUNCTION ->
          refusal
              .suggesting(Spelling.closest(violation.name(), new TreeSet<>(guard.functions())))
              .next(
                  "Use DuckDB's own functions, such as coalesce or strftime. Those that read"
                      + " settings or files are left out.");
      case TABLE_FUNCTION ->
          refusal.next("FROM takes scratch tables, subqueries, and %s.", readers);
    };
  }
}
