package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.table.Column;
import dev.weir.table.Value;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/// Values as bytes, without loss. Nothing in this form outlives the process, so it has no version.
final class ValueCodec {
  /// A worker's heap holds nothing longer, so a greater length is the output of a broken worker.
  private static final int LONGEST_TEXT = 256 << 20;

  private static final int DIGITS_OF_LONG = 18;

  /// What reading needs of a `DataInput`.
  interface Source {
    byte readByte() throws IOException;

    int readInt() throws IOException;

    long readLong() throws IOException;

    void readFully(byte[] target) throws IOException;

    default double readDouble() throws IOException {
      return Double.longBitsToDouble(readLong());
    }
  }

  static final class Streamed extends DataInputStream implements Source {
    Streamed(InputStream in) {
      super(in);
    }
  }

  interface Encoder<T> {
    void write(DataOutput out, T item) throws IOException;
  }

  interface Decoder<T> {
    T read(Source in) throws IOException;
  }

  private ValueCodec() {}

  static void write(DataOutput out, Value value) throws IOException {
    switch (value) {
      case Value.Null _ -> out.writeByte('0');
      case Value.Bool(boolean flag) -> out.writeByte(flag ? 'T' : 'F');
      case Value.Int(long number) -> tagged(out, 'i').writeLong(number);
      case Value.Real(double number) -> tagged(out, 'r').writeDouble(number);
      case Value.Decimal(BigDecimal number) when number.precision() <= DIGITS_OF_LONG -> {
        tagged(out, 'm').writeLong(number.scaleByPowerOfTen(number.scale()).longValue());
        out.writeInt(number.scale());
      }
      case Value.Decimal(BigDecimal number) -> writeText(tagged(out, 'n'), number.toString());
      case Value.Text(String text) -> writeText(tagged(out, 's'), text);
      case Value.Bytes(String hex) -> writeText(tagged(out, 'b'), hex);
      case Value.Date(LocalDate date) -> tagged(out, 'd').writeLong(date.toEpochDay());
      case Value.Time(LocalTime time) -> tagged(out, 't').writeLong(time.toNanoOfDay());
      case Value.Timestamp(LocalDateTime time) ->
          writeInstant(tagged(out, 'w'), time.toInstant(ZoneOffset.UTC));
      case Value.Moment(Instant instant) -> writeInstant(tagged(out, 'z'), instant);
      case Value.Interval(int months, int days, long micros) -> {
        tagged(out, 'p').writeInt(months);
        out.writeInt(days);
        out.writeLong(micros);
      }
      case Value.Items(List<Value> values) -> writeValues(tagged(out, '['), values);
      case Value.Entries(List<Value.Entry> entries) ->
          writeList(
              tagged(out, '{'),
              entries,
              (_, entry) -> {
                write(out, entry.key());
                write(out, entry.value());
              });
    }
  }

  static Value read(Source in) throws IOException {
    return switch (in.readByte()) {
      case '0' -> Value.NULL;
      case 'T' -> Value.of(true);
      case 'F' -> Value.of(false);
      case 'i' -> Value.of(in.readLong());
      case 'r' -> Value.of(in.readDouble());
      case 'm' -> new Value.Decimal(BigDecimal.valueOf(in.readLong(), in.readInt()));
      case 'n' -> new Value.Decimal(new BigDecimal(readText(in)));
      case 's' -> Value.of(readText(in));
      case 'b' -> new Value.Bytes(readText(in));
      case 'd' -> new Value.Date(LocalDate.ofEpochDay(in.readLong()));
      case 't' -> new Value.Time(LocalTime.ofNanoOfDay(in.readLong()));
      case 'w' -> new Value.Timestamp(LocalDateTime.ofInstant(readInstant(in), ZoneOffset.UTC));
      case 'z' -> new Value.Moment(readInstant(in));
      case 'p' -> new Value.Interval(in.readInt(), in.readInt(), in.readLong());
      case '[' -> new Value.Items(readValues(in));
      case '{' -> new Value.Entries(readList(in, _ -> new Value.Entry(read(in), read(in))));
      default -> throw new IOException("Not a value");
    };
  }

  static void writeValues(DataOutput out, List<Value> values) throws IOException {
    writeList(out, values, ValueCodec::write);
  }

  static List<Value> readValues(Source in) throws IOException {
    return readList(in, ValueCodec::read);
  }

  static void writeColumns(DataOutput out, List<Column> columns) throws IOException {
    writeList(
        out,
        columns,
        (_, column) -> {
          writeText(out, column.name());
          writeText(out, column.type());
        });
  }

  static List<Column> readColumns(Source in) throws IOException {
    return readList(in, _ -> new Column(readText(in), readText(in)));
  }

  static <T> void writeList(DataOutput out, List<T> items, Encoder<T> encoder) throws IOException {
    out.writeInt(items.size());
    for (T item : items) {
      encoder.write(out, item);
    }
  }

  static <T> List<T> readList(Source in, Decoder<T> decoder) throws IOException {
    List<T> items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(decoder.read(in));
    }
    return List.copyOf(items);
  }

  static void writeText(DataOutput out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static String readText(Source in) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > LONGEST_TEXT) {
      throw new IOException("Not a text");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  private static DataOutput tagged(DataOutput out, char tag) throws IOException {
    out.writeByte(tag);
    return out;
  }

  private static void writeInstant(DataOutput out, Instant instant) throws IOException {
    out.writeLong(instant.getEpochSecond());
    out.writeInt(instant.getNano());
  }

  private static Instant readInstant(Source in) throws IOException {
    return Instant.ofEpochSecond(in.readLong(), in.readInt());
  }
}
