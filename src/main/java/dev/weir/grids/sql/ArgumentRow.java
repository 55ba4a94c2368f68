package dev.weir.grids.sql;

import dev.weir.grids.Crs;
import dev.weir.grids.Transform;
import dev.weir.grids.vector.Wkb;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;

/// The arguments of a function in one row of a batch.
final class ArgumentRow {
  private record Parsed(String text, Geometry geometry) {}

  private final List<DuckDBReadableVector> vectors;

  /// In a join, one side is the same for a whole batch.
  private final Map<Integer, Parsed> latest = new HashMap<>();

  private final Map<List<String>, Transform> transforms = new HashMap<>();
  private long row;

  ArgumentRow(DuckDBDataChunkReader batch) {
    vectors = LongStream.range(0, batch.columnCount()).mapToObj(batch::vector).toList();
  }

  void moveTo(long index) {
    row = index;
  }

  boolean hasNull() {
    return vectors.stream().anyMatch(vector -> vector.isNull(row));
  }

  double number(int position) {
    return vectors.get(position).getDouble(row);
  }

  boolean flag(int position) {
    return vectors.get(position).getBoolean(row);
  }

  String text(int position) {
    return vectors.get(position).getString(row);
  }

  /// It may be shared with other rows, and so is not to be changed.
  Geometry geometry(int position) {
    String text = text(position);
    Parsed parsed = latest.get(position);
    if (parsed == null || !parsed.text().equals(text)) {
      try {
        parsed = new Parsed(text, Wkb.read(Base64.getDecoder().decode(text)));
      } catch (ParseException e) {
        throw new IllegalArgumentException("A geometry is malformed: " + e.getMessage(), e);
      }
      latest.put(position, parsed);
    }
    return parsed.geometry();
  }

  /// Between the coordinate systems that two arguments name.
  Transform transform(int from, int to) {
    return transforms.computeIfAbsent(
        List.of(text(from), text(to)),
        names -> Crs.parse(names.getFirst()).transformTo(Crs.parse(names.getLast())));
  }
}
