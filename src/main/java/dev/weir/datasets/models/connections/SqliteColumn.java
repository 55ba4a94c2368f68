package dev.weir.datasets.models.connections;

import dev.weir.table.Value;
import java.sql.ResultSet;
import java.sql.SQLException;

/// A column in SQLite, where any value may be of any kind. Its type is the narrowest that holds
/// them all, or the one its declaration suggests if there are none.
final class SqliteColumn implements ColumnReader {
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

  private final String declared;
  private boolean hasIntegers;
  private boolean hasLargeIntegers;
  private boolean hasReals;
  private boolean hasTexts;
  private boolean hasBytes;

  SqliteColumn(String declared) {
    this.declared = declared;
  }

  @Override
  public Value read(ResultSet results, int column) throws SQLException {
    return switch (results.getObject(column)) {
      case null -> Value.NULL;
      case Double number -> {
        hasReals = true;
        yield Value.of(number.doubleValue());
      }
      case Number number -> {
        hasIntegers = true;
        hasLargeIntegers |=
            number.longValue() > LARGEST_EXACT_DOUBLE || number.longValue() < -LARGEST_EXACT_DOUBLE;
        yield Value.of(number.longValue());
      }
      case byte[] bytes -> {
        hasBytes = true;
        yield Value.Bytes.of(bytes);
      }
      case Object text -> {
        hasTexts = true;
        yield Value.of(text.toString());
      }
    };
  }

  @Override
  public String type() {
    boolean hasNumbers = hasIntegers || hasReals;
    if (hasTexts || (hasBytes && hasNumbers) || (hasReals && hasLargeIntegers)) {
      return "VARCHAR";
    }
    if (hasNumbers || hasBytes) {
      return hasReals ? "DOUBLE" : hasIntegers ? "BIGINT" : "BLOB";
    }
    // The rules of affinity, in their order. The driver calls an expression NUMERIC.
    if (declared.contains("INT") || declared.contains("BOOL")) {
      return "BIGINT";
    }
    if (declared.matches(".*(CHAR|CLOB|TEXT|DATE|TIME).*")) {
      return "VARCHAR";
    }
    return declared.contains("BLOB") ? "BLOB" : declared.equals("NUMERIC") ? "\"NULL\"" : "DOUBLE";
  }
}
