package dev.weir.datasets.models;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The types that a seed's columns may be cast to, by Squirrels' names for them.
final class SeedTypes {
  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d{1,2}),(\\d{1,2})\\)");
  private static final int MOST_DIGITS = 38;

  private SeedTypes() {}

  /// As DuckDB spells them, by column.
  static Map<String, String> of(Declaration seed) {
    Map<String, String> types = new LinkedHashMap<>();
    seed.columns().forEach(column -> types.put(column.info().name(), of(column)));
    return types;
  }

  private static String of(Declaration.DeclaredColumn column) {
    String name = column.info().type().toLowerCase(Locale.ROOT).replace(" ", "");
    return switch (name) {
      case "", "string", "varchar", "char", "text" -> "VARCHAR";
      case "tinyint", "int1" -> "TINYINT";
      case "smallint", "short", "int2" -> "SMALLINT";
      case "integer", "int", "int4" -> "INTEGER";
      case "bigint", "long", "int8" -> "BIGINT";
      case "float4", "real" -> "FLOAT";
      case "float", "double", "float8" -> "DOUBLE";
      case "boolean", "bool", "logical" -> "BOOLEAN";
      case "date" -> "DATE";
      case "time" -> "TIME";
      case "timestamp", "datetime" -> "TIMESTAMP";
      case "interval" -> "INTERVAL";
      case "blob", "binary", "varbinary" -> "BLOB";
      case "decimal" -> "DECIMAL(18,2)";
      case String _ when isDecimal(name) -> name.toUpperCase(Locale.ROOT);
      default ->
          throw column
              .yaml()
              .fault("a seed cannot be cast to '%s'.", column.info().type())
              .next(
                  "Use string, integer, bigint, float, double, decimal(P,S), boolean, date, time or"
                      + " timestamp.");
    };
  }

  private static boolean isDecimal(String name) {
    Matcher parts = DECIMAL.matcher(name);
    if (!parts.matches()) {
      return false;
    }
    int precision = Integer.parseInt(parts.group(1));
    return precision >= Math.max(1, Integer.parseInt(parts.group(2))) && precision <= MOST_DIGITS;
  }
}
