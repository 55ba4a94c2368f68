package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;

/// What DuckDB's driver keeps to itself, but Weir needs in order to read rows while a query runs.
final class DriverInternals {
  private static final String CHANGED = "DuckDB's driver has changed";

  private DriverInternals() {}

  /// If the query fails after its first rows, the driver just gives no more.
  static void requireComplete(DuckDBChunkedResult results) throws SQLException {
    call(results, "checkError");
  }

  /// A statement's own cancel does nothing once it has given its first rows.
  static void interrupt(DuckDBConnection connection) throws SQLException {
    Lock lock = lockOf(connection);
    lock.lock();
    try {
      call(connection, "interrupt");
    } finally {
      lock.unlock();
    }
  }

  private static Lock lockOf(DuckDBConnection connection) {
    try {
      Field field = DuckDBConnection.class.getDeclaredField("connRefLock");
      field.setAccessible(true);
      return (Lock) field.get(connection);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(CHANGED, e);
    }
  }

  private static void call(Object target, String name) throws SQLException {
    try {
      Method method = target.getClass().getDeclaredMethod(name);
      method.setAccessible(true);
      method.invoke(target);
    } catch (InvocationTargetException e) {
      throw new SQLException(requireNonNull(e.getCause()).getMessage(), e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(CHANGED, e);
    }
  }
}
