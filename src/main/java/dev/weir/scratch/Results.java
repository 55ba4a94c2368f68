package dev.weir.scratch;

import dev.weir.engine.Result;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/// Runs a query to its end, and keeps all its rows: in memory if they are few, else in a file of
/// the caller's.
final class Results {
  private static final int FEW_ROWS = 5000;
  private static final long FEW_BYTES = 4 << 20;

  /// The types whose every value comes back from a [Value] unchanged.
  private static final Pattern PLAIN =
      Pattern.compile(
          "BOOLEAN|U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\([\\d,]+\\)|VARCHAR|BLOB|UUID|DATE|TIME|TIMESTAMP("
              + " WITH TIME ZONE)?|INTERVAL");

  /// The whole of a result, and at least its first rows.
  record Kept(Content content, Table head, long rowCount) {}

  private Results() {}

  static boolean fitsMemory(Result result) {
    return !result.hasMore()
        && result.rows().rowCount() <= FEW_ROWS
        && result.rows().columns().stream()
            .allMatch(column -> PLAIN.matcher(column.type()).matches());
  }

  /// Spares the file where the result turns out small, and runs the query again where it does not.
  static Kept tryInMemory(Session session, Space space, Sql subquery, int headRows)
      throws IOException, InterruptedException {
    Result result = session.query(head(subquery, FEW_ROWS), FEW_ROWS, FEW_BYTES);
    return fitsMemory(result) ? held(result.rows()) : store(session, space, subquery, headRows);
  }

  static Kept store(Session session, Space space, Sql subquery, int headRows)
      throws IOException, InterruptedException {
    Path file = space.newFile("duckdb");
    boolean isKept = false;
    try {
      session.execute(
          Sql.of(
              "ATTACH %s AS result (RECOVERY_MODE no_wal_writes, STORAGE_VERSION 'latest')",
              Sql.literal(file.toString())));
      session.execute(
          Sql.of("CREATE TABLE result.rows AS FROM %s", subquery),
          () -> space.quota().requireDisk(file.toFile().length()));
      Value count = session.query(Sql.of("SELECT count(*) FROM result.rows"), 1).rows().cell(0, 0);
      long rowCount = ((Value.Int) count).value();
      int rows = rowCount <= FEW_ROWS ? FEW_ROWS : headRows;
      Result head = session.query(head(Sql.of("result.rows"), rows), rows);
      boolean hasCollation = hasCollation(session);
      if (!hasCollation && fitsMemory(head) && head.rows().bytes() <= FEW_BYTES) {
        session.execute(Sql.of("DROP TABLE result.rows; DETACH result"));
        return held(head.rows());
      }
      session.execute(Sql.of("CHECKPOINT result; DETACH result"));
      space.quota().requireDisk(Files.size(file));
      isKept = true;
      return new Kept(
          new Content.Stored(file, head.rows().columns(), rowCount, Files.size(file), hasCollation),
          head.rows(),
          rowCount);
    } catch (InterruptedException | RuntimeException e) {
      session.discardInstance();
      throw e;
    } finally {
      if (!isKept) {
        Files.deleteIfExists(file);
      }
    }
  }

  /// Only the table's definition shows a collation, so rows in memory would lose it.
  private static boolean hasCollation(Session session) throws InterruptedException {
    return session
        .query(
            Sql.of(
                "SELECT 1 FROM duckdb_tables() WHERE database_name = 'result' AND contains(sql, '"
                    + " COLLATE ')"),
            0)
        .hasMore();
  }

  /// One row more than is wanted tells whether there are more.
  static Sql head(Sql relation, int rows) {
    return Sql.of("FROM %s LIMIT %s", relation, Sql.number(rows + 1));
  }

  static Kept held(Table table) {
    return new Kept(new Content.Held(table), table, table.rowCount());
  }
}
