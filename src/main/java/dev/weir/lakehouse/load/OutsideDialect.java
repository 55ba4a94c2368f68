package dev.weir.lakehouse.load;

import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/// How each database lists its tables, and which Iceberg type holds a column of it exactly. Where
/// the declaration leaves that open, the database is asked about the values.
enum OutsideDialect {
  POSTGRES,
  MYSQL,
  SQLITE;

  private static final int MOST_DIGITS = 38;
  private static final int FAST_DIGITS = 18;
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

  /// A column as the driver describes it.
  record Stored(String name, String type, int precision, int scale) {}

  /// `sql` selects the column. Without a type, its values decide as those of a JSON file do.
  record Copied(String sql, Optional<Type> type, Optional<String> note) {
    Copied(String sql, String type) {
      this(sql, Optional.of(Types.fromPrimitiveString(type)), Optional.empty());
    }

    boolean isText() {
      return type.equals(Optional.of(Types.StringType.get()));
    }

    boolean isBinary() {
      return type.isPresent() && type.get().typeId() == Type.TypeID.BINARY;
    }

    Copied noting(Stored column, String what) {
      return new Copied(sql, type, Optional.of("'%s' %s.".formatted(column.name, what)));
    }
  }

  /// Works out aggregates over the table.
  @FunctionalInterface
  interface Figures {
    long[] of(String aggregates);
  }

  String quoted(String name) {
    String quote = this == MYSQL ? "`" : "\"";
    return quote + name.replace(quote, quote + quote) + quote;
  }

  /// Gives the schema, the name, and whether it is left out unless it is asked for. A partition's
  /// rows are also its parent's.
  String relations() {
    return switch (this) {
      case POSTGRES ->
          """
          SELECT nspname, relname, relkind NOT IN ('r', 'p') OR relispartition
          FROM pg_catalog.pg_class JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
          WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^(pg_|information_schema$)'
          ORDER BY 1, 2\
          """;
      case MYSQL ->
          """
          SELECT '', table_name, table_type LIKE '%VIEW' FROM information_schema.tables
          WHERE table_schema = DATABASE() AND table_type <> 'SEQUENCE' ORDER BY 2\
          """;
      case SQLITE ->
          """
          SELECT '', name, type <> 'table' FROM pragma_table_list
          WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB 'sqlite_*' ORDER BY 2\
          """;
    };
  }

  Copied copied(Stored column, Figures figures) {
    String sql = quoted(column.name);
    return switch (this) {
      case POSTGRES -> postgres(column, sql, figures);
      case MYSQL -> mysql(column, sql, figures);
      case SQLITE -> sqlite(column, sql, figures);
    };
  }

  private static Copied postgres(Stored column, String sql, Figures figures) {
    return switch (column.type) {
      case "bool" -> new Copied(sql + "::text", "boolean");
      case "int2", "int4", "smallserial", "serial" -> new Copied(sql, "int");
      case "int8", "bigserial", "oid" -> new Copied(sql, "long");
      case "float4" -> new Copied(sql + "::float8", "float");
      case "float8" -> new Copied(sql, "double");
      case "numeric", "money" -> {
        String number = sql + "::numeric";
        yield column.type.equals("numeric") && fitsDecimal(column)
            ? new Copied(sql, decimal(column.precision, column.scale))
            : measured(
                column,
                number,
                figures.of(
                    ("max(length(trunc(abs(%1$s))::text)), max(scale(%1$s)),"
                            + " count(%1$s) - count(scale(%1$s))")
                        .formatted(number)));
      }
      case "bytea" -> new Copied(sql, "binary");
      case "uuid", "date", "time", "timestamp", "timestamptz" -> new Copied(sql, column.type);
      case "text", "varchar", "name" -> new Copied(sql, "string");
      // The cast drops the padding of char(n), which PostgreSQL's comparisons ignore.
      case "bpchar" -> new Copied(sql + "::text", "string");
      case String array when array.startsWith("_") ->
          new Copied("to_json(" + sql + ")", "string")
              .noting(column, "is an array, kept as JSON text");
      default -> new Copied(sql, "string").noting(column, "is " + column.type + ", kept as text");
    };
  }

  private static Copied mysql(Stored column, String sql, Figures figures) {
    String type = column.type.replace(" UNSIGNED", "");
    boolean isUnsigned = column.type.endsWith(" UNSIGNED");
    return switch (type) {
      case "TINYINT", "SMALLINT", "MEDIUMINT", "YEAR" -> new Copied(sql + " + 0", "int");
      case "INTEGER", "INT" -> new Copied(sql + " + 0", isUnsigned ? "long" : "int");
      case "BIGINT" -> new Copied(sql + " + 0", isUnsigned ? "decimal(20,0)" : "long");
      case "BIT" -> new Copied(sql + " + 0", column.precision == 1 ? "boolean" : "decimal(20,0)");
      // The server prints a FLOAT with six digits, and a DOUBLE with all it needs.
      case "FLOAT" -> new Copied(sql + " + 0E0", "float");
      case "DOUBLE" -> new Copied(sql + " + 0E0", "double");
      case "DECIMAL" ->
          fitsDecimal(column)
              ? new Copied(sql + " + 0", decimal(column.precision, column.scale))
              : measured(
                  column,
                  sql + " + 0",
                  figures.of(
                      "max(length(truncate(abs(%s), 0))), %d + count(*) * 0, 0"
                          .formatted(sql, column.scale)));
      case "DATE", "DATETIME", "TIMESTAMP" -> {
        String text = "CAST(" + sql + " AS CHAR)";
        Copied copied =
            new Copied(
                "IF(%1$s LIKE '0000-00-00%%', NULL, %1$s)".formatted(text),
                type.equals("DATE")
                    ? "date"
                    : type.equals("DATETIME") ? "timestamp" : "timestamptz");
        yield figures.of("max(" + text + " LIKE '0000-00-00%')")[0] == 0
            ? copied
            : copied.noting(column, "has dates of zeros, which were read as no value");
      }
      case "TIME" -> {
        String text = "CAST(" + sql + " AS CHAR)";
        yield figures.of("max(%1$s < 0 OR hour(%1$s) > 23)".formatted(sql))[0] == 0
            ? new Copied(text, "time")
            : new Copied(text, "string").noting(column, "is text, as it holds lengths of time");
      }
      case String _ when type.matches(".*(BLOB|BINARY)|GEOMETRY|.*(POINT|LINESTRING|POLYGON)") ->
          new Copied(sql, "binary");
      default -> new Copied(sql, "string");
    };
  }

  /// In SQLite any value may be of any kind, and dates and decimals are a matter of declaration.
  private static Copied sqlite(Stored column, String sql, Figures figures) {
    long[] has =
        figures.of(
            ("max(typeof(%1$s) = 'integer'), max(typeof(%1$s) = 'real'), max(typeof(%1$s) ="
                 + " 'text'), max(typeof(%1$s) = 'blob'), max(%1$s NOT IN (0, 1)), max(typeof(%1$s)"
                 + " = 'integer' AND %1$s NOT BETWEEN -%2$d AND %2$d)")
                .formatted(sql, LARGEST_EXACT_DOUBLE));
    boolean hasIntegers = has[0] > 0;
    boolean hasReals = has[1] > 0;
    boolean hasTexts = has[2] > 0;
    boolean hasNumbers = hasIntegers || hasReals;
    Copied surveyed = new Copied(sql, Optional.empty(), Optional.empty());
    if (has[3] > 0 || (column.type.contains("BLOB") && !hasTexts && !hasNumbers)) {
      return new Copied("CAST(" + sql + " AS BLOB)", "binary");
    }
    if (hasTexts || (hasReals && has[5] > 0)) {
      return hasNumbers
          ? new Copied(sql, "string").noting(column, "is text, as its values are of several kinds")
          : column.type.matches(".*(DATE|TIME).*") ? surveyed : new Copied(sql, "string");
    }
    if (column.type.contains("BOOL") && has[4] == 0) {
      return new Copied(sql, "boolean");
    }
    if (column.type.matches(".*(DEC|NUMERIC|MONEY).*") && hasReals) {
      return surveyed;
    }
    if (hasReals || column.type.matches(".*(REAL|FLOA|DOUB).*")) {
      return new Copied(sql, "double");
    }
    return hasIntegers || column.type.contains("INT") ? new Copied(sql, "long") : surveyed;
  }

  private static boolean fitsDecimal(Stored column) {
    return column.precision > 0
        && column.precision <= MOST_DIGITS
        && column.scale >= 0
        && column.scale <= column.precision;
  }

  /// `figures` are the most digits before and after the point, and how many values are not finite.
  private static Copied measured(Stored column, String sql, long[] figures) {
    long digits = figures[0] + figures[1];
    return digits <= MOST_DIGITS && figures[2] == 0
        ? new Copied(sql, decimal(digits <= FAST_DIGITS ? FAST_DIGITS : MOST_DIGITS, figures[1]))
        : new Copied(sql, "string").noting(column, "is text, as no decimal holds all its values");
  }

  private static String decimal(int precision, long scale) {
    return "decimal(" + precision + "," + scale + ")";
  }
}
