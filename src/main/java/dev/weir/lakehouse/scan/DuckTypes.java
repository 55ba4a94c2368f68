package dev.weir.lakehouse.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.Sql;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/// Iceberg's types and values as DuckDB spells them.
public final class DuckTypes {
  private DuckTypes() {}

  public static Sql of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, TIME, UUID, VARIANT, GEOMETRY ->
          Sql.of(type.typeId().name());
      case LONG -> Sql.of("BIGINT");
      // A column of the type `unknown` is always null, and DuckDB needs some type for it.
      case STRING, UNKNOWN -> Sql.of("VARCHAR");
      case FIXED, BINARY -> Sql.of("BLOB");
      case GEOGRAPHY -> Sql.of("GEOMETRY");
      case TIMESTAMP -> Sql.of(isZoned(type) ? "TIMESTAMPTZ" : "TIMESTAMP");
      case TIMESTAMP_NANO -> Sql.of(isZoned(type) ? "TIMESTAMPTZ_NS" : "TIMESTAMP_NS");
      case DECIMAL ->
          Sql.of(
              "DECIMAL(%d,%d)"
                  .formatted(((DecimalType) type).precision(), ((DecimalType) type).scale()));
      case STRUCT ->
          Sql.of(
              "STRUCT(%s)",
              Sql.list(
                  type.asStructType().fields(),
                  field -> Sql.of("%s %s", Sql.name(field.name()), of(field.type()))));
      case LIST -> Sql.of("%s[]", of(type.asListType().elementType()));
      case MAP ->
          Sql.of("MAP(%s, %s)", of(type.asMapType().keyType()), of(type.asMapType().valueType()));
    };
  }

  public static boolean isZoned(Type type) {
    return type.equals(Types.TimestampType.withZone())
        || type.equals(Types.TimestampNanoType.withZone());
  }

  public static Sql cast(Sql value, Type type) {
    return Sql.of("CAST(%s AS %s)", value, of(type));
  }

  /// A partition value or a default, from the form in which Iceberg holds it.
  static Sql constant(Type type, @Nullable Object value) {
    if (value == null) {
      return cast(Sql.of("NULL"), type);
    }
    Sql plain =
        switch (type.typeId()) {
          case DATE -> Sql.of("DATE '1970-01-01' + %s", Sql.number(((Number) value).longValue()));
          case TIME -> Sql.literal(DateTimeUtil.microsToIsoTime((Long) value));
          case TIMESTAMP -> Sql.of("make_timestamp(%s)", Sql.number((Long) value));
          case TIMESTAMP_NANO -> Sql.literal(DateTimeUtil.nanosToIsoTimestamp((Long) value));
          case FIXED, BINARY ->
              blob(
                  value instanceof byte[] bytes
                      ? bytes
                      : ByteBuffers.toByteArray((ByteBuffer) value));
          case DECIMAL -> Sql.literal(((BigDecimal) value).toPlainString());
          case STRING -> Sql.of("decode(%s)", blob(value.toString().getBytes(UTF_8)));
          default -> Sql.literal(value.toString());
        };
    return cast(plain, type);
  }

  private static Sql blob(byte[] bytes) {
    return Sql.of("from_hex(%s)", Sql.literal(HexFormat.of().formatHex(bytes)));
  }
}
