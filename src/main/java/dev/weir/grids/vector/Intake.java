package dev.weir.grids.vector;

import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Gathers one layer's geometries as they are read, and holds the layer to the limits.
final class Intake {
  static final int MOST_FEATURES = 2_000_000;
  static final int MOST_COLUMNS = 2000;

  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int BYTES_PER_VERTEX = 2 * Double.BYTES;

  /// A vertex is held as it was read, again in the grid's coordinates, and in a tree of boxes.
  static final long MOST_VERTICES = Math.min(100_000_000, HEAP / 160);

  private static final long MOST_ATTRIBUTE_BYTES = HEAP / 4;

  private final String source;
  private final List<byte[]> geometries = new ArrayList<>();
  private long geometryBytes;
  private long attributeBytes;

  Intake(String source) {
    this.source = source;
  }

  String source() {
    return source;
  }

  int count() {
    return geometries.size();
  }

  /// Refuses a count that a file declares, before anything is read.
  void expectFeatures(long count) {
    if (count > MOST_FEATURES) {
      throw tooLarge("%,d features", MOST_FEATURES);
    }
  }

  void expectColumns(int count) {
    if (count > MOST_COLUMNS) {
      throw tooLarge("%,d attributes", MOST_COLUMNS);
    }
  }

  /// Refuses this much more geometry, before it is allocated, if it would pass the limit.
  void expectGeometry(long bytes) {
    if (geometryBytes + bytes > MOST_VERTICES * BYTES_PER_VERTEX) {
      throw tooLarge("%,d vertices, the limit for this server's memory", MOST_VERTICES);
    }
  }

  void addGeometry(byte[] binary) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    expectFeatures(count() + 1L);
    expectGeometry(binary.length);
    geometryBytes += binary.length;
    geometries.add(binary);
  }

  /// Counts a row of attributes against the limit.
  List<Value> admit(List<Value> row) {
    attributeBytes += Rows.bytes(row);
    if (attributeBytes > MOST_ATTRIBUTE_BYTES) {
      throw tooLarge(
          "%,d MB of attributes, the limit for this server's memory", MOST_ATTRIBUTE_BYTES >> 20);
    }
    return row;
  }

  Features finish(List<Column> columns, List<List<Value>> rows, Optional<String> crs) {
    if (rows.size() != count()) {
      throw new Malformed("it has %d geometries but %d rows of attributes", count(), rows.size());
    }
    return new Features(
        source,
        new Rows(Columns.distinct(columns, List.of()), rows),
        Collections.unmodifiableList(geometries),
        crs);
  }

  /// Reads a record whose length the file declares. Memory is taken only as the bytes arrive.
  ByteBuffer readRecord(InputStream in, long length) throws IOException {
    expectGeometry(length);
    byte[] bytes = in.readNBytes(Math.toIntExact(length));
    if (bytes.length < length) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private Refusal tooLarge(String limit, long amount) {
    return Refusal.of(
            CommonCode.TOO_LARGE,
            "%s has more than %s.",
            source,
            String.format(Locale.ROOT, limit, amount))
        .next("Split it, simplify it, or drop attributes.");
  }
}
