package dev.weir.lakehouse.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.scan.DuckTypes;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/// Carries checked rows to DuckDB as plain CSV, which is several times faster than its appender.
/// DuckDB writes one batch while the next is filled, so two at most are on disk.
final class Spool implements Closeable {
  /// Small, so that DuckDB has work early. Each later batch is twice the last.
  private static final long FIRST_BATCH_BYTES = 64L << 20;

  /// Gives Parquet files of about 100 MB.
  private static final long MOST_BATCH_BYTES = 512L << 20;

  private static final int BUFFER = 1 << 16;
  private static final int DEFAULT_LINE_BYTES = 2 << 20;

  private final Path folder;
  private final List<NestedField> columns;
  private final Source.Batches batches;
  private final ExecutorService writer = Executors.newSingleThreadExecutor();
  private Future<?> writing = CompletableFuture.completedFuture(null);
  private Path file;
  private OutputStream out;
  private byte[] pending = new byte[2 * BUFFER];
  private int length;
  private int longestWrite = DEFAULT_LINE_BYTES;
  private long batchBytes = FIRST_BATCH_BYTES;
  private long written;
  private long rows;

  Spool(Path folder, List<NestedField> columns, Source.Batches batches) throws IOException {
    this.folder = folder;
    this.columns = columns;
    this.batches = batches;
    file = Files.createTempFile(folder, "rows", ".csv");
    out = Files.newOutputStream(file);
  }

  void add(@Nullable Cell cell) {
    reserve(cell == null ? 0 : cell.length());
    if (cell != null && !addBare(cell)) {
      byte[] quoted = ('"' + cell.text().replace("\"", "\"\"") + '"').getBytes(UTF_8);
      reserve(quoted.length);
      System.arraycopy(quoted, 0, pending, length, quoted.length);
      length += quoted.length;
    }
    pending[length++] = '\t';
  }

  /// Returns false for a value that is more than printable ASCII, or that needs quotes.
  private boolean addBare(Cell cell) {
    char[] chars = cell.chars();
    byte[] bytes = pending;
    int end = cell.end();
    int shift = length - cell.start();
    for (int index = cell.start(); index < end; index++) {
      char character = chars[index];
      if (character < ' ' || character > '~' || character == '"') {
        return false;
      }
      bytes[index + shift] = (byte) character;
    }
    length = end + shift;
    return cell.length() > 0;
  }

  /// With room for the field's and the row's ends.
  private void reserve(int bytes) {
    if (length + bytes + 2 > pending.length) {
      pending = Arrays.copyOf(pending, 2 * (length + bytes + 2));
    }
  }

  /// Each row ends in one more, empty field, so that a row of one null is not an empty line.
  void endRow() throws IOException, InterruptedException {
    pending[length++] = '\n';
    rows++;
    if (length >= BUFFER) {
      flush();
      if (written >= batchBytes) {
        handOver();
        batchBytes = Math.min(MOST_BATCH_BYTES, 2 * batchBytes);
        file = Files.createTempFile(folder, "rows", ".csv");
        out = Files.newOutputStream(file);
      }
    }
  }

  /// Returns once every row has been taken.
  void finish() throws IOException, InterruptedException {
    flush();
    if (rows > 0) {
      handOver();
    }
    await();
  }

  private void flush() throws IOException {
    longestWrite = Math.max(longestWrite, length + 1);
    out.write(pending, 0, length);
    written += length;
    length = 0;
  }

  private void handOver() throws IOException, InterruptedException {
    out.close();
    await();
    Path full = file;
    Sql select = select();
    long count = rows;
    writing =
        writer.submit(
            () -> {
              batches.accept(select, count);
              return Files.deleteIfExists(full);
            });
    written = 0;
    rows = 0;
  }

  private void await() throws IOException, InterruptedException {
    try {
      writing.get();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause);
    }
  }

  private Sql select() {
    return Sql.of(
        """
        SELECT %s FROM read_csv(%s, auto_detect = false, hive_partitioning = false, header = false,
          delim = '\\t', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false,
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
    writer.close();
    out.close();
    Files.deleteIfExists(file);
  }
}
