package dev.weir.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonSerialize;

/// One cell of a result, or one parameter of a query. Jackson writes it through [ValueEncoder].
@JsonSerialize(using = ValueEncoder.class)
public sealed interface Value {
  Value NULL = new Null();

  /// Its one instance is [#NULL].
  final class Null implements Value {
    private Null() {}
  }

  record Bool(boolean value) implements Value {}

  record Int(long value) implements Value {}

  /// An exact number: a decimal, or an integer beyond 64 bits.
  record Decimal(BigDecimal value) implements Value {}

  record Real(double value) implements Value {}

  record Text(String value) implements Value {}

  record Date(LocalDate value) implements Value {}

  record Time(LocalTime value) implements Value {}

  /// A date and time on the wall, in no zone.
  record Timestamp(LocalDateTime value) implements Value {}

  record Moment(Instant value) implements Value {}

  record Interval(int months, int days, long micros) implements Value {}

  /// Binary data, in lower-case hex so that equal bytes are equal values.
  record Bytes(String hex) implements Value {
    public static Bytes of(byte[] bytes) {
      return new Bytes(HexFormat.of().formatHex(bytes));
    }

    public byte[] toArray() {
      return HexFormat.of().parseHex(hex);
    }
  }

  record Items(List<Value> values) implements Value {
    public Items {
      values = List.copyOf(values);
    }
  }

  /// A struct or a map.
  record Entries(List<Entry> entries) implements Value {
    public Entries {
      entries = List.copyOf(entries);
    }
  }

  record Entry(Value key, Value value) {}

  static Value of(boolean value) {
    return new Bool(value);
  }

  static Value of(long value) {
    return new Int(value);
  }

  static Value of(double value) {
    return new Real(value);
  }

  static Value of(@Nullable String value) {
    return value == null ? NULL : new Text(value);
  }

  static Value of(BigInteger value) {
    return value.bitLength() < Long.SIZE
        ? new Int(value.longValueExact())
        : new Decimal(new BigDecimal(value));
  }

  default boolean isNull() {
    return this instanceof Null;
  }

  /// The value as text: its JSON without the quotes, and empty for NULL.
  default String text() {
    return ValueEncoder.text(this);
  }
}
