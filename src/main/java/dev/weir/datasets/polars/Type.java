package dev.weir.datasets.polars;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The type that Polars gives a value, with DuckDB's spelling of it.
///
/// @param mayBeFloat whether it is a decimal that comes from dividing an integer by one. Polars
///   goes on from there in decimals or in floats, depending on its plan.
record Type(Kind kind, String spelling, boolean mayBeFloat) {
  /// The numbers are in the order in which they widen.
  enum Kind {
    NULL,
    BOOLEAN,
    INTEGER,
    DECIMAL,
    FLOAT,
    TEXT,
    DATE,
    TIMESTAMP,
    TIME,
    DURATION,
    LIST,
    STRUCT,
    OTHER
  }

  static final Type NULL = new Type(Kind.NULL, "INTEGER");
  static final Type BOOLEAN = new Type(Kind.BOOLEAN, "BOOLEAN");
  static final Type BIGINT = new Type(Kind.INTEGER, "BIGINT");
  static final Type HUGEINT = new Type(Kind.INTEGER, "HUGEINT");
  static final Type REAL = new Type(Kind.FLOAT, "FLOAT");
  static final Type DOUBLE = new Type(Kind.FLOAT, "DOUBLE");
  static final Type TEXT = new Type(Kind.TEXT, "VARCHAR");
  static final Type DATE = new Type(Kind.DATE, "DATE");
  static final Type TIME = new Type(Kind.TIME, "TIME");
  static final Type TIMESTAMP = new Type(Kind.TIMESTAMP, "TIMESTAMP");
  static final Type DURATION = new Type(Kind.DURATION, "INTERVAL");

  private static final Pattern STRUCT_PIECE = Pattern.compile("\"[^\"]*+\"|'[^']*+'|[(),]");
  private static final Pattern MEMBER =
      Pattern.compile("\\s*((?:\"[^\"]*+\")++|\\S+) (.*)", Pattern.DOTALL);

  Type(Kind kind, String spelling) {
    this(kind, spelling, false);
  }

  static Type of(String spelling) {
    Kind kind =
        switch (spelling.endsWith("]") ? "LIST" : spelling.replaceFirst("(?s)\\(.*", "")) {
          case "BOOLEAN" -> Kind.BOOLEAN;
          case "TINYINT",
              "SMALLINT",
              "INTEGER",
              "BIGINT",
              "HUGEINT",
              "UTINYINT",
              "USMALLINT",
              "UINTEGER",
              "UBIGINT" ->
              Kind.INTEGER;
          case "DECIMAL" -> Kind.DECIMAL;
          case "FLOAT", "DOUBLE" -> Kind.FLOAT;
          case "VARCHAR", "ENUM", "UUID", "JSON" -> Kind.TEXT;
          case "DATE" -> Kind.DATE;
          case "TIME" -> Kind.TIME;
          case "TIMESTAMP",
              "TIMESTAMP_S",
              "TIMESTAMP_MS",
              "TIMESTAMP_NS",
              "TIMESTAMPTZ",
              "TIMESTAMP WITH TIME ZONE" ->
              Kind.TIMESTAMP;
          case "INTERVAL" -> Kind.DURATION;
          case "LIST" -> Kind.LIST;
          case "STRUCT" -> Kind.STRUCT;
          default -> Kind.OTHER;
        };
    return new Type(kind, spelling);
  }

  static Type decimal(int scale) {
    return new Type(Kind.DECIMAL, "DECIMAL(38," + scale + ")");
  }

  Type orFloatIf(boolean mayBe) {
    return new Type(kind, spelling, mayBe);
  }

  boolean is(Kind... kinds) {
    return Arrays.asList(kinds).contains(kind);
  }

  /// Whether arithmetic takes it.
  boolean isNumeric() {
    return kind.compareTo(Kind.FLOAT) <= 0;
  }

  boolean isTemporal() {
    return is(Kind.DATE, Kind.TIMESTAMP, Kind.TIME);
  }

  boolean isZoned() {
    return spelling.equals("TIMESTAMPTZ") || spelling.equals("TIMESTAMP WITH TIME ZONE");
  }

  /// Whether an integer may not fit in a BIGINT.
  boolean isHuge() {
    return spelling.equals("HUGEINT") || spelling.equals("UBIGINT");
  }

  /// The type in which this one is added up, and meets others of its kind.
  Type widened() {
    return switch (kind) {
      case NULL, BOOLEAN, INTEGER -> isHuge() ? HUGEINT : BIGINT;
      case DECIMAL -> mayBeFloat ? this : decimal(scale());
      default -> this;
    };
  }

  /// The type of a mean or a root.
  Type floating() {
    return equals(REAL) ? REAL : DOUBLE;
  }

  int scale() {
    return is(Kind.DECIMAL)
        ? Integer.parseInt(
            spelling.substring(spelling.indexOf(',') + 1, spelling.length() - 1).strip())
        : 0;
  }

  Type list() {
    return new Type(Kind.LIST, spelling + "[]");
  }

  Type item() {
    return of(spelling.substring(0, spelling.lastIndexOf('[')));
  }

  /// The fields of a struct. Any other type has none.
  Map<String, Type> members() {
    Map<String, Type> members = new LinkedHashMap<>();
    int start = spelling.indexOf('(') + 1;
    int depth = 0;
    for (Matcher piece = STRUCT_PIECE.matcher(spelling); is(Kind.STRUCT) && piece.find(); ) {
      depth += piece.group().equals("(") ? 1 : piece.group().equals(")") ? -1 : 0;
      if (depth == 0 || (depth == 1 && piece.group().equals(","))) {
        Matcher member = MEMBER.matcher(spelling.substring(start, piece.start()));
        if (member.matches()) {
          members.put(
              member.group(1).replaceAll("^\"|\"$", "").replace("\"\"", "\""), of(member.group(2)));
        }
        start = piece.end();
      }
    }
    return members;
  }
}
