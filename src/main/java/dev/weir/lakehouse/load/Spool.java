package dev.weir.lakehouse.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.scan.DuckTypes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;

/// Carries checked rows to DuckDB as plain CSV, one batch at a time. That is several times faster
/// than its appender, and takes a bounded amount of disk.
final class Spool implements Closeable {
  /// Gives Parquet files of about 100 MB.
  private static final long BATCH_BYTES = 512L << 20;

  private static final int BUFFER = 1 << 16;
  private static final int DEFAULT_LINE_BYTES = 2 << 20;

  private final Path file;
  private final List<NestedField> columns;
  private final Source.Batches batches;
  private final FileChannel channel;
  private final StringBuilder pending = new StringBuilder();
  private int longestWrite = DEFAULT_LINE_BYTES;
  private long rows;

  Spool(Path folder, List<NestedField> columns, Source.Batches batches) throws IOException {
    this.columns = columns;
    this.batches = batches;
    file = folder.resolve("rows.csv");
    channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  /// A value that needs no quotes. An empty one is null.
  void plain(String value) {
    pending.append(value).append(',');
  }

  void text(String value) {
    pending.append('"').append(value.replace("\"", "\"\"")).append("\",");
  }

  /// Each row ends in one more, empty field, so that a row of one null is not an empty line.
  void endRow() throws IOException, InterruptedException {
    pending.append('\n');
    rows++;
    if (pending.length() >= BUFFER) {
      flush();
      if (channel.position() >= BATCH_BYTES) {
        finish();
      }
    }
  }

  /// Hands over the rows so far.
  void finish() throws IOException, InterruptedException {
    flush();
    if (rows > 0) {
      batches.accept(select(), rows);
    }
    channel.truncate(0);
    rows = 0;
  }

  private void flush() throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(pending.toString().getBytes(UTF_8));
    longestWrite = Math.max(longestWrite, bytes.remaining() + 1);
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
    pending.setLength(0);
  }

  private Sql select() {
    return Sql.of(
        """
        SELECT %s FROM read_csv(%s, auto_detect = false, hive_partitioning = false, header = false,
          delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false,
          max_line_size = %s, columns = {%s, ending: 'VARCHAR'})\
        """,
        Sql.list(
            columns,
            column -> Sql.of("c%s AS %s", Sql.number(column.fieldId()), Sql.name(column.name()))),
        Sql.literal(file.toString()),
        Sql.number(longestWrite),
        Sql.list(
            columns,
            column ->
                Sql.of(
                    "c%s: %s",
                    Sql.number(column.fieldId()),
                    Sql.literal(DuckTypes.of(column.type()).text()))));
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.delete(file);
  }
}
