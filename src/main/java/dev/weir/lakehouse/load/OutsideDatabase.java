package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.engine.ServerAddress;
import dev.weir.tool.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/// A read-only connection to a database whose tables are copied. It sees one state of it.
final class OutsideDatabase implements Closeable {
  private static final int ROWS_PER_FETCH = 2000;
  private static final int BUSY_MILLIS = 5000;

  /// `schema` is empty where the database has none.
  record Relation(String schema, String name, boolean isView) {}

  private final Connection connection;
  private final OutsideDialect dialect;
  private final String label;

  private OutsideDatabase(Connection connection, OutsideDialect dialect, String label) {
    this.connection = connection;
    this.dialect = dialect;
    this.label = label;
  }

  static OutsideDatabase sqlite(Path file) {
    Input.requirePlain(file);
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setBusyTimeout(BUSY_MILLIS);
    try {
      Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri());
      connection.setAutoCommit(false);
      return new OutsideDatabase(connection, OutsideDialect.SQLITE, file.toString());
    } catch (SQLException e) {
      throw failed(file.toString(), e);
    }
  }

  /// A password that the address lacks comes from where the database's own client looks for it.
  static OutsideDatabase server(ServerAddress address) {
    String variable = address.isPostgres() ? "PGPASSWORD" : "MYSQL_PWD";
    Map<String, String> options = new TreeMap<>(address.options());
    Optional.ofNullable(System.getenv(variable))
        .ifPresent(password -> options.putIfAbsent("password", password));
    OutsideDialect dialect = address.isPostgres() ? OutsideDialect.POSTGRES : OutsideDialect.MYSQL;
    try {
      Connection connection = new ServerAddress(address.url(), options).connect();
      try (java.sql.Statement statement = connection.createStatement()) {
        statement.execute(
            address.isPostgres()
                ? "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET extra_float_digits = 3"
                // The server gives up on a reader that pauses, as one does while DuckDB writes.
                : "SET time_zone = '+00:00', net_write_timeout = 3600");
      } catch (SQLException e) {
        try (connection) {
          throw e;
        }
      }
      return new OutsideDatabase(connection, dialect, address.toString());
    } catch (SQLException e) {
      Refusal refusal = failed(address.toString(), e);
      throw options.containsKey("password")
          ? refusal
          : refusal.next("If it needs a password, set %s. Weir stores none.", variable);
    }
  }

  private static Refusal failed(String label, SQLException cause) {
    String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return Refusal.of(
        INVALID_ARGUMENT, "Could not read %s: %s.", label, reason.replaceFirst("\\.$", ""));
  }

  List<Relation> relations() {
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(dialect.relations())) {
      List<Relation> found = new ArrayList<>();
      while (rows.next()) {
        found.add(new Relation(rows.getString(1), rows.getString(2), rows.getBoolean(3)));
      }
      return found;
    } catch (SQLException e) {
      throw failed(label, e);
    }
  }

  Records.Opener rows(String schema, String table) {
    String from = (schema.isEmpty() ? "" : dialect.quoted(schema) + ".") + dialect.quoted(table);
    List<OutsideDialect.Stored> stored = new ArrayList<>();
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + from + " LIMIT 0")) {
      ResultSetMetaData about = none.getMetaData();
      for (int column = 1; column <= about.getColumnCount(); column++) {
        stored.add(
            new OutsideDialect.Stored(
                about.getColumnLabel(column),
                about.getColumnTypeName(column),
                about.getPrecision(column),
                about.getScale(column)));
      }
    } catch (SQLException e) {
      throw failed(label, e);
    }
    List<OutsideDialect.Copied> columns =
        stored.stream().map(column -> dialect.copied(column, what -> figures(what, from))).toList();
    String select =
        "SELECT %s FROM %s"
            .formatted(
                String.join(", ", columns.stream().map(OutsideDialect.Copied::sql).toList()), from);
    List<String> names = stored.stream().map(OutsideDialect.Stored::name).toList();
    return _ -> new Rows(select, names, columns);
  }

  /// The values of some aggregates, with 0 for null.
  private long[] figures(String aggregates, String from) {
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + aggregates + " FROM " + from)) {
      long[] figures = new long[row.getMetaData().getColumnCount()];
      if (row.next()) {
        for (int index = 0; index < figures.length; index++) {
          figures[index] = row.getLong(index + 1);
        }
      }
      return figures;
    } catch (SQLException e) {
      throw failed(label, e);
    }
  }

  /// The query starts with the first row that is asked for, and is streamed.
  private final class Rows implements Records {
    private final String select;
    private final List<String> names;
    private final List<OutsideDialect.Copied> columns;
    private final Cell cell = new Cell();
    private java.sql.@Nullable Statement statement;
    private @Nullable ResultSet rows;
    private long line;

    Rows(String select, List<String> names, List<OutsideDialect.Copied> columns) {
      this.select = select;
      this.names = names;
      this.columns = columns;
    }

    @Override
    public boolean next() {
      try {
        if (rows == null) {
          statement = connection.createStatement();
          statement.setFetchSize(ROWS_PER_FETCH);
          rows = statement.executeQuery(select);
        }
        line++;
        return rows.next();
      } catch (SQLException e) {
        throw failed(label, e);
      }
    }

    @Override
    public @Nullable Cell cell(int column) {
      OutsideDialect.Copied copied = columns.get(column);
      try {
        // SQLite prints a double with fewer digits than it has.
        Object value =
            dialect == OutsideDialect.SQLITE || copied.isBinary()
                ? Objects.requireNonNull(rows).getObject(column + 1)
                : Objects.requireNonNull(rows).getString(column + 1);
        return switch (value) {
          case null -> null;
          case byte[] bytes -> cell.set(escaped(bytes), Cell.Syntax.STRING);
          case Blob blob ->
              cell.set(escaped(blob.getBytes(1, (int) blob.length())), Cell.Syntax.STRING);
          case Double real when copied.type().isEmpty() && Double.isFinite(real) ->
              cell.set(BigDecimal.valueOf(real).toPlainString(), Cell.Syntax.LITERAL);
          case String text when copied.type().isEmpty() -> cell.set(text, Cell.Syntax.STRING);
          case String text when copied.isText() -> cell.set(text, Cell.Syntax.QUOTED);
          default -> cell.set(value.toString(), Cell.Syntax.LITERAL);
        };
      } catch (SQLException e) {
        throw failed(label, e);
      }
    }

    /// As DuckDB reads bytes from text.
    private static String escaped(byte[] bytes) {
      return HexFormat.of().withPrefix("\\x").formatHex(bytes);
    }

    @Override
    public List<String> names() {
      return names;
    }

    @Override
    public Optional<Type> declaredType(int column) {
      return columns.get(column).type();
    }

    @Override
    public long line() {
      return line;
    }

    @Override
    public String place() {
      return "Row " + line;
    }

    @Override
    public List<String> notes() {
      return columns.stream().flatMap(column -> column.note().stream()).toList();
    }

    @Override
    public void close() throws IOException {
      try {
        if (statement != null) {
          statement.close();
        }
      } catch (SQLException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
