package dev.weir.scratch;

import static dev.weir.scratch.ScratchCode.FORBIDDEN_SQL;
import static dev.weir.scratch.ScratchCode.SQL_ERROR;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.Sql;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/// What an agent's SQL asks for. DuckDB shows its parse of queries only, so the words before one
/// are read here. They are never passed on: each statement is carried out from its query alone.
sealed interface Statement {
  String FORMS =
      "run_sql takes one SELECT, WITH, FROM, VALUES, TABLE, PIVOT, UNPIVOT, DESCRIBE, SUMMARIZE,"
          + " SHOW, EXPLAIN, PRAGMA, CREATE TEMP TABLE, CREATE TEMP VIEW or SET VARIABLE.";

  record Select(String query) implements Statement {}

  record Explain(String options, String query) implements Statement {}

  record ShowTables() implements Statement {}

  /// `PRAGMA table_info`.
  record TableInfo(String table) implements Statement {}

  record Define(Kind kind, String name, IfTaken ifTaken, String query) implements Statement {}

  enum Kind {
    TABLE,
    VIEW,
    VARIABLE
  }

  enum IfTaken {
    REFUSE,
    REPLACE,
    KEEP
  }

  static Statement parse(String sql) {
    Tokens tokens = Tokens.of(sql);
    while (tokens.size() > 0 && tokens.all().getLast().is(";")) {
      tokens = tokens.slice(0, tokens.size() - 1);
    }
    if (tokens.all().stream().anyMatch(token -> token.is(";"))) {
      throw Refusal.of(FORBIDDEN_SQL, "There are several statements.")
          .next("Send one in each call.");
    }
    String first = tokens.size() == 0 ? "" : tokens.get(0).word();
    return switch (first) {
      case "SELECT",
          "WITH",
          "FROM",
          "VALUES",
          "TABLE",
          "PIVOT",
          "PIVOT_WIDER",
          "UNPIVOT",
          "PIVOT_LONGER",
          "SUMMARIZE",
          "(" ->
          new Select(tokens.textInPlace());
      case "SHOW", "DESCRIBE", "DESC" -> show(tokens.from(1));
      case "EXPLAIN" -> explain(tokens.from(1));
      case "PRAGMA" -> pragma(tokens.from(1));
      case "CREATE" -> create(tokens.from(1));
      case "SET" -> set(tokens.from(1));
      default ->
          throw Refusal.of(
                  FORBIDDEN_SQL,
                  "No statement that run_sql takes starts with '%.40s', and none changes a table.",
                  first)
              .next(FORMS);
    };
  }

  private static Statement show(Tokens rest) {
    boolean listsTables =
        rest.size() == 0
            || (rest.size() == 1 && rest.startsWith("TABLES"))
            || (rest.size() == 2 && rest.startsWith("ALL", "TABLES"));
    return listsTables ? new ShowTables() : new Select("DESCRIBE " + rest.text());
  }

  private static Statement explain(Tokens rest) {
    boolean hasOptions =
        rest.startsWith("(")
            && Stream.of("ANALYZE", "ANALYSE", "FORMAT").anyMatch(rest.from(1)::startsWith);
    int length =
        hasOptions
            ? rest.closing() + 1
            : rest.startsWith("ANALYZE") || rest.startsWith("ANALYSE") ? 1 : 0;
    List<String> words =
        rest.all().stream()
            .limit(length)
            .map(token -> token.unquoted().toUpperCase(Locale.ROOT))
            .toList();
    String options =
        (words.contains("ANALYZE") || words.contains("ANALYSE") ? "ANALYZE, " : "")
            + "FORMAT "
            + (words.contains("JSON") ? "json" : "text");
    return new Explain("(" + options + ")", rest.from(length).textInPlace());
  }

  private static Statement pragma(Tokens rest) {
    String name = rest.size() == 0 ? "" : rest.get(0).text().toLowerCase(Locale.ROOT);
    boolean hasArgument = rest.size() == 4 && rest.get(1).is("(") && rest.get(3).is(")");
    boolean hasNone = rest.size() == 1 || (rest.size() == 3 && rest.from(1).startsWith("(", ")"));
    return switch (name) {
      case String _ when hasArgument && name.equals("table_info") ->
          new TableInfo(rest.get(2).unquoted());
      case String _ when hasArgument && name.equals("show") ->
          new Select("DESCRIBE " + Sql.name(rest.get(2).unquoted()).text());
      case String _ when hasNone && name.startsWith("show_tables") -> new ShowTables();
      case String _ when hasNone && Set.of("version", "platform", "collations").contains(name) ->
          new Select("FROM pragma_" + name + "()");
      default ->
          throw Refusal.of(
                  FORBIDDEN_SQL, "PRAGMA %.40s would read or change the engine's own state.", name)
              .next(
                  "These work: table_info('name'), show('name'), show_tables, version, platform,"
                      + " collations.");
    };
  }

  private static Statement set(Tokens rest) {
    if (!rest.startsWith("VARIABLE")) {
      throw Refusal.of(FORBIDDEN_SQL, "Settings cannot be changed.")
          .next("Only SET VARIABLE name = value works.");
    }
    if (rest.size() < 4 || !(rest.get(2).is("=") || rest.get(2).is("TO"))) {
      throw Refusal.of(SQL_ERROR, "SET VARIABLE is incomplete.")
          .next("Write SET VARIABLE name = value.");
    }
    return new Define(
        Kind.VARIABLE,
        rest.get(1).unquoted(),
        IfTaken.REPLACE,
        "SELECT (" + rest.from(3).text() + ") AS value");
  }

  private static Statement create(Tokens afterCreate) {
    boolean replaces = afterCreate.startsWith("OR", "REPLACE");
    Tokens rest = afterCreate.from(replaces ? 2 : 0);
    boolean isTemporary = rest.startsWith("TEMP") || rest.startsWith("TEMPORARY");
    boolean isView = rest.from(1).startsWith("VIEW");
    if (!isTemporary || !(isView || rest.from(1).startsWith("TABLE"))) {
      throw Refusal.of(FORBIDDEN_SQL, "Only temporary tables and views can be created.")
          .next("Write CREATE TEMP TABLE name AS SELECT …, or CREATE TEMP VIEW.");
    }
    boolean keeps = rest.from(2).startsWith("IF", "NOT", "EXISTS");
    Tokens qualified = rest.from(keeps ? 5 : 2);
    Tokens named = qualified.from(qualified.startsWith("temp", ".") ? 2 : 0);
    String query = definition(named.from(1));
    return new Define(
        isView ? Kind.VIEW : Kind.TABLE,
        named.get(0).unquoted(),
        replaces ? IfTaken.REPLACE : keeps ? IfTaken.KEEP : IfTaken.REFUSE,
        query);
  }

  /// No row is ever added, so a constraint has nothing to hold.
  private static String emptyColumn(Tokens definition) {
    Tokens type = definition.from(1);
    return "CAST(NULL AS %s) AS %s"
        .formatted(
            type.slice(
                    0, type.indexOf(Set.of("NOT", "NULL", "PRIMARY", "UNIQUE", "DEFAULT", "CHECK")))
                .text(),
            definition.size() == 0 ? "" : definition.get(0).text());
  }

  /// `AS query`, `(names) AS query`, or `(name type, …)` for a table with no rows.
  private static String definition(Tokens rest) {
    if (rest.startsWith("AS")) {
      return rest.from(1).textInPlace();
    }
    int close = rest.startsWith("(") ? rest.closing() : rest.size();
    if (rest.from(close).startsWith(")", "AS")) {
      return "FROM ("
          + rest.from(close + 2).text()
          + ") AS named("
          + rest.slice(1, close).text()
          + ")";
    }
    if (close > 1 && close == rest.size() - 1) {
      return rest.slice(1, close).items().stream()
          .map(Statement::emptyColumn)
          .collect(joining(", ", "SELECT ", " LIMIT 0"));
    }
    throw Refusal.of(SQL_ERROR, "CREATE needs a plain name, then AS and a query.")
        .next("Write CREATE TEMP TABLE name AS SELECT ….");
  }
}
