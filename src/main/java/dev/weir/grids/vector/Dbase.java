package dev.weir.grids.vector;

import dev.weir.table.Column;
import dev.weir.table.Value;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// Reads the attributes of a Shapefile from its dBASE table, a record at a time.
final class Dbase {
  private static final int BLOCK = 32;
  private static final int END_OF_FIELDS = 0x0d;
  private static final int NAME_BYTES = 11;
  private static final int LANGUAGE_AT = 29;
  private static final int LONGEST_BIGINT = 18;

  /// Code pages by the header's language driver, for a table without a `.cpg` file.
  private static final Map<Integer, String> LANGUAGES =
      Map.ofEntries(
          Map.entry(0x01, "437"),
          Map.entry(0x02, "850"),
          Map.entry(0x03, "1252"),
          Map.entry(0x13, "932"),
          Map.entry(0x26, "866"),
          Map.entry(0x4d, "936"),
          Map.entry(0x4e, "949"),
          Map.entry(0x4f, "950"),
          Map.entry(0x50, "874"),
          Map.entry(0x57, "1252"),
          Map.entry(0x58, "1252"),
          Map.entry(0x59, "1252"),
          Map.entry(0x64, "852"),
          Map.entry(0x65, "866"),
          Map.entry(0xc8, "1250"),
          Map.entry(0xc9, "1251"),
          Map.entry(0xca, "1254"),
          Map.entry(0xcb, "1253"),
          Map.entry(0xcc, "1257"));

  private record Field(Column column, int offset, int length) {}

  private final InputStream in;
  private final Intake intake;
  private final Charset charset;
  private final List<Field> fields = new ArrayList<>();
  private final int recordBytes;
  private long recordsLeft;

  /// `codePage` is the text of the `.cpg` file.
  Dbase(InputStream in, Optional<String> codePage, Intake intake) throws IOException {
    this.in = in;
    this.intake = intake;
    ByteBuffer header = intake.readRecord(in, BLOCK);
    recordsLeft = Integer.toUnsignedLong(header.getInt(4));
    intake.expectFeatures(recordsLeft);
    recordBytes = header.getChar(10);
    charset =
        charset(
            codePage.orElse(
                LANGUAGES.getOrDefault(Byte.toUnsignedInt(header.get(LANGUAGE_AT)), "1252")));
    byte[] descriptors = intake.readRecord(in, header.getChar(8) - BLOCK).array();
    // A record begins with its mark of deletion.
    int offset = 1;
    for (int at = 0;
        at + BLOCK <= descriptors.length && descriptors[at] != END_OF_FIELDS;
        at += BLOCK) {
      int length = Byte.toUnsignedInt(descriptors[at + 16]);
      String type = type((char) descriptors[at + NAME_BYTES], length, descriptors[at + 17]);
      fields.add(new Field(new Column(text(descriptors, at, NAME_BYTES), type), offset, length));
      offset += length;
    }
  }

  private static Charset charset(String codePage) {
    String name =
        codePage
            .toUpperCase(Locale.ROOT)
            .replaceFirst("^(ANSI|OEM) *", "")
            .replace("65001", "UTF-8")
            .replaceFirst("^8859-?", "ISO-8859-")
            .replaceFirst("^(932|936|949|950)$", "MS$1")
            .replaceFirst("^\\d+$", "CP$0");
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException _) {
      throw new Malformed("its .cpg file names no known encoding, such as UTF-8 or 1252");
    }
  }

  private static String type(char code, int length, int decimals) {
    return switch (code) {
      case 'N' -> decimals > 0 ? "DOUBLE" : length <= LONGEST_BIGINT ? "BIGINT" : "DECIMAL(38,0)";
      case 'F' -> "DOUBLE";
      case 'L' -> "BOOLEAN";
      case 'D' -> "DATE";
      default -> "VARCHAR";
    };
  }

  List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  /// The next record, or nothing if it is marked as deleted.
  Optional<List<Value>> next() throws IOException {
    if (recordsLeft-- == 0) {
      throw new Malformed("its .dbf file has fewer records than it has shapes");
    }
    byte[] bytes = intake.readRecord(in, recordBytes).array();
    if (bytes[0] == '*') {
      return Optional.empty();
    }
    return Optional.of(
        fields.stream()
            .map(field -> value(field.column(), text(bytes, field.offset(), field.length())))
            .toList());
  }

  void requireEnd() {
    if (recordsLeft > 0) {
      throw new Malformed("its .dbf file has more records than it has shapes");
    }
  }

  private String text(byte[] bytes, int offset, int most) {
    int length = 0;
    while (length < most && bytes[offset + length] != 0) {
      length++;
    }
    return new String(bytes, offset, length, charset).strip();
  }

  private Value value(Column column, String text) {
    if (text.isEmpty()
        || (!column.type().equals("VARCHAR") && (text.startsWith("*") || text.equals("?")))) {
      return Value.NULL;
    }
    try {
      return switch (column.type()) {
        case "BIGINT" -> Value.of(new BigDecimal(text).longValueExact());
        case "DECIMAL(38,0)" -> new Value.Decimal(new BigDecimal(new BigInteger(text)));
        case "DOUBLE" ->
            Value.of(text.equalsIgnoreCase("nan") ? Double.NaN : Double.parseDouble(text));
        case "BOOLEAN" -> Value.of("TtYy".contains(text));
        case "DATE" ->
            text.equals("00000000")
                ? Value.NULL
                : new Value.Date(LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE));
        default -> Value.of(text);
      };
    } catch (NumberFormatException | ArithmeticException | DateTimeException _) {
      throw new Malformed(
          "attribute '%s' of feature %d holds '%s', which is no %s",
          column.name(), intake.count() + 1, text, column.type());
    }
  }
}
