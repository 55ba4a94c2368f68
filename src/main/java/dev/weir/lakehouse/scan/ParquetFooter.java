package dev.weir.lakehouse.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.lakehouse.scan.StoredField.Kind;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/// Reads the schema at the start of a Parquet footer, and nothing after it.
///
/// Parquet's own library needs Hadoop, and DuckDB would cost a worker. The footer is Thrift's
/// compact protocol; the numbers here are those of `parquet.thrift`.
final class ParquetFooter {
  private static final int DEEPEST_NESTING = 200;
  private static final int REPEATED = 2;
  private static final List<Kind> PHYSICAL =
      List.of(
          Kind.BOOLEAN,
          Kind.INT32,
          Kind.INT64,
          Kind.INT96,
          Kind.FLOAT,
          Kind.DOUBLE,
          Kind.BYTES,
          Kind.BYTES);

  /// Its message completes "The file …".
  static final class Malformed extends IOException {
    private static final long serialVersionUID = 1;

    Malformed(String problem) {
      super(problem);
    }
  }

  private record Element(StoredField field, boolean isRepeated, List<Element> children) {}

  private final CompactThrift thrift;

  private ParquetFooter(InputStream footer) {
    thrift = new CompactThrift(footer);
  }

  static StoredField layout(InputFile file) throws IOException {
    try (SeekableInputStream in = file.newStream()) {
      long end = file.getLength() - 8;
      ByteBuffer tail = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
      in.seek(Math.max(0, end));
      in.readNBytes(tail.array(), 0, 8);
      String magic = new String(tail.array(), 4, 4, UTF_8);
      long start = end - Integer.toUnsignedLong(tail.getInt(0));
      if (!magic.equals("PAR1") || start < 0) {
        throw new Malformed(
            magic.equals("PARE") ? "is encrypted" : "is cut short, or is not Parquet");
      }
      in.seek(start);
      return new ParquetFooter(new BufferedInputStream(in)).schema();
    } catch (EOFException _) {
      throw new Malformed("has a damaged footer");
    }
  }

  private StoredField schema() throws IOException {
    CompactThrift.Field field = thrift.next(0);
    while (!field.isEnd() && field.id() != 2) {
      thrift.skip(field);
      field = thrift.next(field.id());
    }
    thrift.enterList();
    return element(0).field();
  }

  /// The schema is a flat list of elements, each followed by its children.
  private Element element(int depth) throws IOException {
    String name = "";
    OptionalInt id = OptionalInt.empty();
    Kind kind = Kind.STRUCT;
    boolean isRepeated = false;
    int childCount = 0;
    for (CompactThrift.Field field = thrift.next(0);
        !field.isEnd();
        field = thrift.next(field.id())) {
      switch (field.id()) {
        case 1 -> kind = PHYSICAL.get(thrift.integer() & 7);
        case 3 -> isRepeated = thrift.integer() == REPEATED;
        case 4 -> name = thrift.text();
        case 5 -> childCount = thrift.integer();
        case 6 -> kind = converted(thrift.integer(), kind);
        case 9 -> id = OptionalInt.of(thrift.integer());
        case 10 -> kind = logical(thrift.unionMember(), kind);
        default -> thrift.skip(field);
      }
    }
    if (depth > DEEPEST_NESTING) {
      throw new Malformed("is nested too deeply");
    }
    List<Element> children = new ArrayList<>();
    while (children.size() < childCount) {
      children.add(element(depth + 1));
    }
    return new Element(
        new StoredField(name, id, kind, members(name, kind, children)), isRepeated, children);
  }

  /// Drops the repeated group inside a list or map, by the rules of Parquet's `LogicalTypes.md`.
  private static List<StoredField> members(String name, Kind kind, List<Element> children)
      throws Malformed {
    if (kind != Kind.LIST && kind != Kind.MAP) {
      return children.stream()
          .map(child -> child.isRepeated ? opaque(child.field) : child.field)
          .toList();
    }
    if (children.size() != 1 || (kind == Kind.MAP && children.getFirst().children.size() != 2)) {
      throw new Malformed("has a malformed list or map '" + name + "'");
    }
    Element repeated = children.getFirst();
    boolean isElement =
        kind == Kind.LIST
            && (repeated.children.size() != 1
                || repeated.children.getFirst().isRepeated
                || List.of("array", name + "_tuple").contains(repeated.field.name()));
    return isElement ? List.of(repeated.field) : repeated.field.children();
  }

  private static StoredField opaque(StoredField field) {
    return new StoredField(field.name(), field.id(), Kind.OTHER, List.of());
  }

  private static Kind converted(int type, Kind otherwise) {
    return switch (type) {
      case 0, 4, 19 -> Kind.TEXT;
      case 1 -> Kind.MAP;
      case 3 -> Kind.LIST;
      case 5 -> Kind.DECIMAL;
      case 6 -> Kind.DATE;
      case 7, 8 -> Kind.TIME;
      case 9, 10 -> Kind.TIMESTAMP;
      default -> otherwise;
    };
  }

  private static Kind logical(int member, Kind otherwise) {
    return switch (member) {
      case 1, 4, 12 -> Kind.TEXT;
      case 2 -> Kind.MAP;
      case 3 -> Kind.LIST;
      case 5 -> Kind.DECIMAL;
      case 6 -> Kind.DATE;
      case 7 -> Kind.TIME;
      case 8 -> Kind.TIMESTAMP;
      case 14 -> Kind.UUID;
      case 15 -> Kind.FLOAT;
      case 16 -> Kind.VARIANT;
      case 17, 18 -> Kind.GEOMETRY;
      default -> otherwise;
    };
  }
}
