package dev.weir.engine;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/// A large result, which a worker wrote to two files: the rows, and where each begins.
///
/// The server maps both and removes their names. So the rows are off the heap, any of them is read
/// at once and without a worker, and the disk is freed when the table is collected or the process
/// ends.
final class PackedTable implements Table {
  private static final String ROWS = "result-rows";
  private static final String OFFSETS = "result-offsets";
  private static final ValueLayout.OfLong OFFSET = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);

  /// The collector sees only the heap, where these tables weigh nothing, so it is called after this
  /// many bytes of them. Otherwise the forgotten ones could fill the disk.
  private static final long BYTES_BETWEEN_COLLECTIONS = 512L << 20;

  private static final AtomicLong UNCOLLECTED = new AtomicLong();

  private final List<Column> columns;
  private final MemorySegment rows;

  /// One more than there are rows: the last is the end.
  private final MemorySegment offsets;

  /// In the server: takes over what [#write] left in the folder.
  PackedTable(List<Column> columns, Path folder) throws IOException {
    this.columns = columns;
    rows = map(folder.resolve(ROWS));
    offsets = map(folder.resolve(OFFSETS));
    if (UNCOLLECTED.addAndGet(bytes()) > BYTES_BETWEEN_COLLECTIONS) {
      UNCOLLECTED.set(0);
      System.gc();
    }
  }

  /// In the worker: writes `head`, then the rest of `reader`.
  static void write(
      List<List<Value>> head,
      ResultReader reader,
      Path folder,
      long mostBytes,
      BooleanSupplier isCancelled)
      throws IOException, SQLException {
    try (RowWriter rows = new RowWriter(folder.resolve(ROWS));
        DataOutputStream offsets =
            new DataOutputStream(
                new BufferedOutputStream(
                    Files.newOutputStream(folder.resolve(OFFSETS)), 1 << 16))) {
      for (Iterator<List<Value>> read = head.iterator(); read.hasNext() || reader.hasNext(); ) {
        offsets.writeLong(rows.size());
        rows.accept(read.hasNext() ? read.next() : reader.next());
        if (isCancelled.getAsBoolean()) {
          throw new SQLException("INTERRUPT Error: cancelled");
        }
        if (rows.size() + rows.rowCount() * Long.BYTES > mostBytes) {
          throw new SQLException("Out of Memory Error: the result is too large");
        }
      }
      offsets.writeLong(rows.size());
    } catch (IOException | SQLException | RuntimeException e) {
      Files.deleteIfExists(folder.resolve(ROWS));
      Files.deleteIfExists(folder.resolve(OFFSETS));
      throw e;
    }
  }

  private static MemorySegment map(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, LinkOption.NOFOLLOW_LINKS)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
    } finally {
      Files.deleteIfExists(file);
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return offsets.byteSize() / Long.BYTES - 1;
  }

  @Override
  public Value cell(long row, int column) {
    return leading(row, column + 1).getLast();
  }

  @Override
  public List<Value> row(long row) {
    return leading(row, columns.size());
  }

  @Override
  public long bytes() {
    return rows.byteSize() + offsets.byteSize();
  }

  private List<Value> leading(long row, int count) {
    ValueCodec.Source in = new RowInput(rows, offsets.getAtIndex(OFFSET, row));
    Value[] values = new Value[count];
    try {
      for (int column = 0; column < count; column++) {
        values[column] = ValueCodec.read(in);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.of(values);
  }
}
