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
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/// Reads the attributes of a Shapefile from its dBASE table, a record at a time.
final class Dbase {
  private static final int BLOCK = 32;
  private static final int END_OF_FIELDS = 0x0d;
  private static final int NAME_BYTES = 11;
  private static final int LANGUAGE_AT = 29;
  private static final int LONGEST_BIGINT = 18;

  /// Each code page, then the language drivers that mean it in a table without a `.cpg` file.
  private static final String LANGUAGES =
      """
      437 01 09 0b 0d 0f 11 15 18 19 1b, 737 6a 86, 850 02 0a 0e 10 12 14 16 1a 1d 25 37,
      852 1f 22 23 40 64 87, 857 6b 88, 860 24, 861 67, 863 1c 6c, 865 08 17 66, 866 26 65,
      874 50 7c, 932 13 7b, 936 4d 7a, 949 4e 79, 950 4f 78, 1250 c8, 1251 c9, 1253 cb, 1254 ca,
      1255 7d, 1256 7e, 1257 cc
      """;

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
    charset = charset(codePage.orElseGet(() -> codePage(header.get(LANGUAGE_AT))));
    byte[] descriptors = intake.readRecord(in, header.getChar(8) - BLOCK).array();
    // A record begins with its mark of deletion.
    int offset = 1;
    boolean hasSlack = recordBytes - shortLengths(descriptors) > 256;
    for (int at : starts(descriptors).toArray()) {
      char code = (char) descriptors[at + NAME_BYTES];
      int length = Byte.toUnsignedInt(descriptors[at + 16]);
      int decimals = Byte.toUnsignedInt(descriptors[at + 17]);
      // Clipper and FoxPro keep the high byte of a long text's length where others leave a zero.
      if (code == 'C' && hasSlack) {
        length += 256 * decimals;
      }
      String type = type(code, length, decimals);
      fields.add(new Field(new Column(text(descriptors, at, NAME_BYTES), type), offset, length));
      offset += length;
    }
  }

  private static int shortLengths(byte[] descriptors) {
    return starts(descriptors).map(at -> Byte.toUnsignedInt(descriptors[at + 16])).sum();
  }

  private static IntStream starts(byte[] descriptors) {
    return IntStream.iterate(
        0,
        at -> at + BLOCK <= descriptors.length && descriptors[at] != END_OF_FIELDS,
        at -> at + BLOCK);
  }

  private static String codePage(byte language) {
    return Arrays.stream(LANGUAGES.split(","))
        .map(line -> List.of(line.strip().split(" ")))
        .filter(words -> words.contains("%02x".formatted(language)))
        .map(List::getFirst)
        .findFirst()
        .orElse("1252");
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
      case 'I', 'B', 'O', 'Y', 'T', '@', '+' ->
          throw new Malformed(
              "its .dbf file has a binary field (%s), which no Shapefile may", code);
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
