package dev.weir.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Statements on the control database that take effect together. Parameters are text, numbers,
/// booleans, bytes or null.
public final class Transaction implements AutoCloseable {
  private static final int FETCH_ROWS = 5000;

  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  @FunctionalInterface
  interface RowVisitor {
    void visit(ResultSet row) throws SQLException;
  }

  private record Prepared(PreparedStatement statement, Optional<List<Integer>> order) {}

  private final Backend backend;
  private final Connection connection;
  private final Map<String, Prepared> prepared = new HashMap<>();

  private Transaction(Backend backend, Connection connection) {
    this.backend = backend;
    this.connection = connection;
  }

  static Transaction on(Backend backend, Migrations.Connector connector) {
    try {
      return new Transaction(backend, connector.connect());
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  public <T> List<T> list(RowReader<T> reader, String sql, @Nullable Object... parameters) {
    List<T> found = new ArrayList<>();
    forEach(row -> found.add(reader.read(row)), sql, parameters);
    return found;
  }

  public <T> Optional<T> first(RowReader<T> reader, String sql, @Nullable Object... parameters) {
    List<T> found = list(reader, sql, parameters);
    return found.isEmpty() ? Optional.empty() : Optional.of(found.getFirst());
  }

  void forEach(RowVisitor visitor, String sql, @Nullable Object... parameters) {
    try (ResultSet rows = bind(sql, parameters).executeQuery()) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  /// Returns how many rows changed.
  @CanIgnoreReturnValue
  public int update(String sql, @Nullable Object... parameters) {
    try {
      return bind(sql, parameters).executeUpdate();
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  /// Runs a statement for each list of parameters, without waiting for each answer.
  public void updateEach(String sql, List<@Nullable Object[]> parameterLists) {
    try {
      for (@Nullable Object[] parameters : parameterLists) {
        bind(sql, parameters).addBatch();
      }
      prepare(sql).statement().executeBatch();
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  /// Runs any number of statements that have no parameters.
  void script(String sql) {
    try (java.sql.Statement statement = connection.createStatement()) {
      // SQLite's driver runs a whole script only as an update, and PostgreSQL's takes no query so.
      if (backend instanceof Sqlite) {
        statement.executeUpdate(sql);
      } else {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  void commit() {
    try {
      connection.commit();
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  /// For [Store] alone. What was not committed is undone.
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  private Prepared prepare(String sql) throws SQLException {
    Prepared found = prepared.get(sql);
    if (found == null) {
      Backend.Translated translated = backend.translate(sql);
      found = new Prepared(connection.prepareStatement(translated.sql()), translated.order());
      found.statement().setFetchSize(FETCH_ROWS);
      prepared.put(sql, found);
    }
    return found;
  }

  private PreparedStatement bind(String sql, @Nullable Object[] parameters) throws SQLException {
    Prepared found = prepare(sql);
    List<Integer> order = found.order().orElse(null);
    for (int index = 0; index < (order == null ? parameters.length : order.size()); index++) {
      Object parameter = parameters[order == null ? index : order.get(index)];
      if (parameter instanceof String text && text.indexOf('\0') >= 0) {
        throw Refusal.of(
            CommonCode.INVALID_ARGUMENT, "A name or text holds a NUL character. Remove it.");
      }
      found.statement().setObject(index + 1, parameter);
    }
    return found.statement();
  }

  /// SQLite's driver finalises a statement that fails, so it cannot be used again.
  private StoreException failed(String sql, SQLException cause) {
    prepared.remove(sql);
    return new StoreException(cause);
  }
}
