package dev.weir.engine;

import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/// A table as bytes, with every value exact, for another Weir of the same version to read.
public final class TableFile {
  private TableFile() {}

  /// Closes the stream.
  public static void write(Table table, OutputStream stream) throws IOException {
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(stream))) {
      ValueCodec.writeColumns(out, table.columns());
      out.writeLong(table.rowCount());
      for (long row = 0; row < table.rowCount(); row++) {
        ValueCodec.writeValues(out, table.row(row));
      }
    }
  }

  /// Closes the stream.
  public static Table read(InputStream stream) throws IOException {
    try (ValueCodec.Streamed in = new ValueCodec.Streamed(new BufferedInputStream(stream))) {
      List<Column> columns = ValueCodec.readColumns(in);
      List<List<Value>> rows = new ArrayList<>();
      for (long left = in.readLong(); left > 0; left--) {
        rows.add(ValueCodec.readValues(in));
      }
      return new Rows(columns, rows);
    }
  }
}
