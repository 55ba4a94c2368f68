package dev.weir.store;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.weir.config.Workspace;
import dev.weir.engine.ServerAddress;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Moves a workspace's control data from its SQLite file to PostgreSQL, and checks every row.
///
/// The file keeps its tables under other names. So a process that still uses it fails, rather than
/// go on with rights that may since have been revoked.
public final class Move {
  /// The format version of a file whose data has moved.
  static final int MOVED = -1;

  private static final int PAGE_ROWS = 5000;

  /// A table's rows, summed up so that their order does not count.
  private record Digest(long rows, BigInteger sum) {}

  private final Transaction from;
  private final Transaction to;

  private Move(Transaction from, Transaction to) {
    this.from = from;
    this.to = to;
  }

  /// Returns the number of rows in each table. If it is interrupted, run it again.
  public static Map<String, Long> to(ServerAddress server, Workspace workspace) {
    Sqlite local = new Sqlite(workspace);
    if (!isDue(local)) {
      throw Refusal.of(
              CommonCode.NOT_FOUND, "This workspace has no control data of its own to move.")
          .next("With control_database set, Weir uses PostgreSQL as it is.");
    }
    Postgres remote = new Postgres(server);
    try (Transaction from = Migrations.open(local, local::connect);
        Transaction to = Migrations.open(remote, remote::connect)) {
      local.begin(from, Backend.Mode.WRITE);
      remote.begin(to, Backend.Mode.WRITE);
      Map<String, Long> rows = new Move(from, to).run();
      remote.commit(to);
      rows.keySet()
          .forEach(table -> from.script("ALTER TABLE %s RENAME TO moved_%1$s".formatted(table)));
      local.setVersion(from, MOVED);
      local.commit(from);
      return rows;
    }
  }

  /// Otherwise the workspace would seem to have lost its users and tables.
  static void requireNoneDue(Sqlite local) {
    if (isDue(local)) {
      throw Refusal.of(
              CommonCode.INVALID_SETTING,
              "control_database is set, but this workspace has control data of its own.")
          .next("Run 'weir move-control' to take it along, or use another workspace folder.");
    }
  }

  private static boolean isDue(Sqlite local) {
    if (!local.exists()) {
      return false;
    }
    try (Transaction database = Transaction.on(local, local::connect)) {
      return local.version(database) > 0;
    }
  }

  private Map<String, Long> run() {
    // In the order in which they were made, each comes after those it refers to.
    List<String> tables =
        from.list(
            row -> row.getString(1),
            "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid");
    Map<String, Digest> wanted = digests(from, tables);
    if (!digests(to, tables).equals(wanted)) {
      requireUnused(tables);
      to.update("DELETE FROM teams");
      tables.forEach(this::copy);
      to.script("SELECT setval(pg_get_serial_sequence('audit', 'id'), max(id)) FROM audit");
      if (!digests(to, tables).equals(wanted)) {
        throw new IllegalStateException("PostgreSQL does not give back the rows that it was given");
      }
    }
    Map<String, Long> rows = new LinkedHashMap<>();
    wanted.forEach((table, digest) -> rows.put(table, digest.rows()));
    return rows;
  }

  /// A new database has just the default team.
  private void requireUnused(List<String> tables) {
    if (digests(to, tables).values().stream().mapToLong(Digest::rows).sum() > 1) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "That PostgreSQL database holds other data of Weir's. Nothing was moved.")
          .next("Give an empty database, or an empty schema with ?options=-csearch_path=NAME.");
    }
  }

  private void copy(String table) {
    List<Integer> booleans =
        from.list(
            row -> row.getInt(1),
            "SELECT cid FROM pragma_table_info(?) WHERE type = 'BOOLEAN'",
            table);
    List<@Nullable Object[]> page = new ArrayList<>();
    from.forEach(
        row -> {
          @Nullable Object[] cells = new Object[row.getMetaData().getColumnCount()];
          for (int index = 0; index < cells.length; index++) {
            cells[index] =
                booleans.contains(index) ? row.getBoolean(index + 1) : row.getObject(index + 1);
          }
          page.add(cells);
          if (page.size() == PAGE_ROWS) {
            insert(table, page);
          }
        },
        "SELECT * FROM " + table);
    insert(table, page);
  }

  private void insert(String table, List<@Nullable Object[]> page) {
    if (!page.isEmpty()) {
      to.updateEach(
          "INSERT INTO %s VALUES (?%s)".formatted(table, ", ?".repeat(page.getFirst().length - 1)),
          page);
      page.clear();
    }
  }

  private static Map<String, Digest> digests(Transaction database, List<String> tables) {
    Map<String, Digest> digests = new LinkedHashMap<>();
    for (String table : tables) {
      digests.put(table, new Digest(0, BigInteger.ZERO));
      database.forEach(
          row ->
              digests.merge(
                  table,
                  new Digest(1, new BigInteger(hash(row).asBytes())),
                  (a, b) -> new Digest(a.rows() + b.rows(), a.sum().add(b.sum()))),
          "SELECT * FROM " + table);
    }
    return digests;
  }

  private static HashCode hash(ResultSet row) throws SQLException {
    List<@Nullable Object> cells = new ArrayList<>();
    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
      Object cell = row.getObject(column);
      cells.add(cell instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : cell);
    }
    return Hashing.sha256().hashBytes(Json.MAPPER.writeValueAsBytes(cells));
  }
}
