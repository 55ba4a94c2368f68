package dev.weir.engine;

import dev.weir.table.Column;
import dev.weir.table.Geometries;
import dev.weir.table.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/// Reads DuckDB's JDBC results into [Value]s.
final class JdbcReader implements ResultReader {
  private static final Pattern INTERVAL =
      Pattern.compile(
          "(?:(-?\\d+) years? ?)?(?:(-?\\d+) months? ?)?(?:(-?\\d+) days?"
              + " ?)?(?:(-?)(\\d+):(\\d+):([\\d.]+))?");

  /// DuckDB stores an infinite date or time as the largest integer, which the driver takes for a
  /// day.
  private static final long INFINITE_DAY = Integer.MAX_VALUE;

  private static final Instant INFINITE_MICROS =
      Instant.EPOCH.plus(Long.MAX_VALUE, ChronoUnit.MICROS);
  private static final Instant INFINITE_NANOS = Instant.EPOCH.plusNanos(Long.MAX_VALUE);
  private static final java.sql.Timestamp YEAR_ONE =
      java.sql.Timestamp.valueOf("0001-01-01 00:00:00");

  private final ResultSet results;
  private final List<Column> columns;
  private final List<DuckType> types;
  private boolean hasNext;

  JdbcReader(ResultSet results) throws SQLException {
    this.results = results;
    columns = ResultReader.columnsOf(results.getMetaData());
    types = columns.stream().map(column -> new DuckType(column.type())).toList();
    hasNext = results.next();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    return hasNext;
  }

  @Override
  public List<Value> next() throws SQLException {
    List<Value> row = new ArrayList<>(types.size());
    for (DuckType type : types) {
      row.add(read(row.size() + 1, type));
    }
    hasNext = results.next();
    return row;
  }

  /// The commonest types are read without a box, and without the search for their class.
  private Value read(int column, DuckType type) throws SQLException {
    Value value =
        switch (type.spelling()) {
          case "BIGINT" -> Value.of(results.getLong(column));
          case "INTEGER" -> Value.of(results.getInt(column));
          case "DOUBLE" -> Value.of(results.getDouble(column));
          case "VARCHAR" -> Value.of(results.getString(column));
          default ->
              CalendarGap.mended(value(cell(results, column, type), type), results, column - 1);
        };
    return results.wasNull() ? Value.NULL : value;
  }

  private static @Nullable Object cell(ResultSet results, int column, DuckType type)
      throws SQLException {
    try {
      // Spares the detour through java.sql.Timestamp.
      return type.spelling().equals("TIMESTAMP")
          ? results.getObject(column, LocalDateTime.class)
          : results.getObject(column);
    } catch (DateTimeException e) {
      if (type.spelling().equals("TIME")) {
        // The one time of day that DuckDB has and Java lacks.
        return "24:00:00";
      }
      throw e;
    }
  }

  static Value value(@Nullable Object cell, DuckType type) throws SQLException {
    return switch (cell) {
      case null -> Value.NULL;
      case Boolean flag -> Value.of(flag.booleanValue());
      case Double number -> Value.of(number.doubleValue());
      // Through its shortest decimal form, so that 0.1f is 0.1.
      case Float number -> Value.of(Double.parseDouble(number.toString()));
      case BigDecimal number -> new Value.Decimal(number);
      case BigInteger number -> Value.of(number);
      case Number number -> Value.of(number.longValue());
      case String text when type.spelling().equals("INTERVAL") -> interval(text);
      case String text when type.spelling().equals("BIGNUM") -> Value.of(new BigInteger(text));
      // The driver has no class for this type.
      case String text
          when type.spelling().equals("TIMESTAMPTZ_NS") && !text.endsWith("infinity") ->
          new Value.Moment(OffsetDateTime.parse(text.replace(' ', 'T')).toInstant());
      case LocalDate date ->
          Math.abs(date.toEpochDay()) == INFINITE_DAY
              ? infinity(date.getYear())
              : new Value.Date(date);
      case LocalTime time -> new Value.Time(time);
      case OffsetTime time -> Value.of(DateTimeFormatter.ISO_OFFSET_TIME.format(time));
      case LocalDateTime time ->
          isInfinite(time.toInstant(ZoneOffset.UTC))
              ? infinity(time.getYear() - 1970)
              : new Value.Timestamp(time);
      case java.sql.Timestamp time -> value(withEra(time), type);
      case OffsetDateTime time ->
          isInfinite(time.toInstant())
              ? infinity(time.getYear())
              : new Value.Moment(time.toInstant());
      case Blob blob when type.kind().equals("GEOMETRY") -> Value.of(wellKnownText(bytes(blob)));
      case Blob blob -> Value.Bytes.of(bytes(blob));
      case Array array -> items((Object[]) array.getArray(), type);
      case DuckDBStruct struct when type.kind().equals("TUPLE") ->
          items(struct.getAttributes(), type);
      case DuckDBStruct struct -> entries(struct.getMap(), _ -> DuckText.ANY, type::member);
      case Map<?, ?> map -> entries(map, _ -> type.member(0), _ -> type.member(1));
      default -> Value.of(cell.toString());
    };
  }

  private static Value items(Object[] cells, DuckType type) throws SQLException {
    List<Value> values = new ArrayList<>();
    for (Object cell : cells) {
      values.add(value(cell, type.member(values.size())));
    }
    return new Value.Items(values);
  }

  private static Value entries(
      Map<?, ?> map, IntFunction<DuckType> keys, IntFunction<DuckType> values) throws SQLException {
    List<Value.Entry> entries = new ArrayList<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      int index = entries.size();
      entries.add(
          new Value.Entry(
              value(entry.getKey(), keys.apply(index)),
              value(entry.getValue(), values.apply(index))));
    }
    return new Value.Entries(entries);
  }

  private static LocalDateTime withEra(java.sql.Timestamp time) {
    LocalDateTime local = time.toLocalDateTime();
    return time.before(YEAR_ONE) ? local.withYear(1 - local.getYear()) : local;
  }

  private static boolean isInfinite(Instant instant) {
    Instant distance =
        Instant.EPOCH.plus(Duration.ofSeconds(instant.getEpochSecond(), instant.getNano()).abs());
    return distance.equals(INFINITE_MICROS) || distance.equals(INFINITE_NANOS);
  }

  private static Value infinity(int sign) {
    return Value.of(sign < 0 ? "-infinity" : "infinity");
  }

  private static Value interval(String text) {
    Matcher parts = INTERVAL.matcher(text);
    if (!parts.matches()) {
      return Value.of(text);
    }
    IntFunction<BigDecimal> part =
        group -> new BigDecimal(Objects.requireNonNullElse(parts.group(group), "0"));
    long minutes = part.apply(5).longValueExact() * 60 + part.apply(6).longValueExact();
    long micros = minutes * 60_000_000 + part.apply(7).movePointRight(6).longValueExact();
    return new Value.Interval(
        part.apply(1).intValueExact() * 12 + part.apply(2).intValueExact(),
        part.apply(3).intValueExact(),
        "-".equals(parts.group(4)) ? -micros : micros);
  }

  private static byte[] bytes(Blob blob) throws SQLException {
    return blob.length() == 0 ? new byte[0] : blob.getBytes(1, Math.toIntExact(blob.length()));
  }

  private static String wellKnownText(byte[] binary) throws SQLException {
    try {
      return Geometries.text(new WKBReader().read(binary));
    } catch (ParseException e) {
      throw new SQLException("Conversion Error: a geometry cannot be written as text", e);
    }
  }
}
