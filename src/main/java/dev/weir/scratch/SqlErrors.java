package dev.weir.scratch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.QueryFailure;
import dev.weir.engine.Sql;
import dev.weir.engine.SqlTree;
import dev.weir.table.Column;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// Tells an agent what is wrong with its SQL, and where. DuckDB's own words are safe to pass on
/// here, as that instance holds only the caller's data, but for the paths of its files.
final class SqlErrors {
  private static final int LONGEST_MESSAGE = 1500;
  private static final int MOST_COLUMNS = 60;
  private static final int EXCERPT = 60;
  private static final Pattern LINE = Pattern.compile("(?m)^LINE (\\d+):");

  private SqlErrors() {}

  static Refusal malformed(String sql, SqlTree.Malformed malformed) {
    Refusal refusal =
        Refusal.of(ScratchCode.SQL_ERROR, "The SQL cannot be parsed: %.300s.", malformed.message());
    if (malformed.position() < 0) {
      return refusal;
    }
    byte[] bytes = sql.getBytes(UTF_8);
    String before = new String(bytes, 0, Math.min(malformed.position(), bytes.length), UTF_8);
    String line = before.substring(before.lastIndexOf('\n') + 1);
    return refusal.next(
        "See line %d, column %d, after: %s",
        before.chars().filter(each -> each == '\n').count() + 1,
        line.length() + 1,
        before.substring(Math.max(0, before.length() - EXCERPT)).strip());
  }

  /// Every statement has its query on the second line, which is taken off the line numbers here.
  static Refusal failed(QueryFailure failure, Collection<Entry> tables, Path temporaryFolder) {
    String message =
        failure
            .getMessage()
            .replaceAll(Pattern.quote(temporaryFolder.toString()) + "[^\\s\"']*", "…");
    message =
        LINE.matcher(message)
            .replaceAll(
                line ->
                    String.format(
                        Locale.ROOT,
                        "LINE %" + line.group(1).length() + "d:",
                        Math.max(1, Long.parseLong(line.group(1)) - 1)));
    Refusal refusal =
        Refusal.of(
            ScratchCode.SQL_ERROR,
            "%s",
            message.length() > LONGEST_MESSAGE
                ? message.substring(0, LONGEST_MESSAGE) + "…"
                : message);
    String columns =
        tables.stream()
            .filter(entry -> !entry.name().isVariable())
            .map(SqlErrors::columnsOf)
            .collect(joining());
    return failure.kind().equals("binder") && !columns.isEmpty()
        ? refusal.next("%s", columns)
        : refusal;
  }

  private static String columnsOf(Entry entry) {
    List<Column> columns = entry.content().columns();
    String shown =
        columns.stream()
            .limit(MOST_COLUMNS)
            .map(column -> Sql.name(column.name()).text() + " " + column.type())
            .collect(joining(", "));
    return "\n%s has the columns %s%s."
        .formatted(entry.name().spelling(), shown, columns.size() > MOST_COLUMNS ? ", …" : "");
  }
}
