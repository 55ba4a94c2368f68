package dev.weir.lakehouse.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.config.Disk;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.storage.LocalStorage;
import dev.weir.lakehouse.storage.Locations;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.SeekableInputStream;

/// Applies deletion vectors, which DuckDB cannot read.
///
/// Each vector is unpacked once into a file of its non-zero 64-bit words, which the scan joins. So
/// the SQL stays short however many rows were deleted, and the join holds at most one entry for
/// every 64 rows. The files can be deleted while Weir is not running.
final class DeletionVectors {
  private static final String FOLDER = ".deletion-vectors";

  /// Two numbers and their separators.
  private static final int LONGEST_LINE = 40;

  private DeletionVectors() {}

  /// `vectors` has one for each data file of the branch, in the same order.
  static Sql clause(TableState table, List<DeleteFile> vectors) {
    return Sql.of(
        """
        LEFT JOIN (
          SELECT file_index AS file, word, bits FROM read_csv(%s, auto_detect = false,
            hive_partitioning = false, header = true, columns = {word: 'BIGINT', bits: 'BIGINT'})) AS vector
        ON vector.file = stored.file_index AND vector.word = stored.file_row_number >> 6
        WHERE (coalesce(vector.bits, 0) >> (stored.file_row_number & 63)) & 1 = 0\
        """,
        table.paths(vectors.stream().map(vector -> unpacked(table, vector)).toList()));
  }

  static Path path(TableState table, DeleteFile vector) {
    Path puffin = table.files().path(vector.location());
    UUID name = UUID.nameUUIDFromBytes((puffin + "@" + vector.contentOffset()).getBytes(UTF_8));
    return table.files().folder().resolve(FOLDER).resolve(name + ".csv");
  }

  /// How large a vector over so many rows can be when it is unpacked.
  static long mostBytes(DeleteFile vector, long rows) {
    return LONGEST_LINE * (Math.min(vector.recordCount(), rows / Long.SIZE) + 3);
  }

  static void unpack(TableState table, DeleteFile vector, Path file) throws IOException {
    PositionDeleteIndex positions = read(table, vector);
    try (PrintWriter out = new PrintWriter(file.toFile(), UTF_8)) {
      Words words = new Words(out);
      positions.forEach(words::add);
      words.finish();
    }
  }

  /// A vector on S3 is unpacked later, into the cache, with the scan's other [RemoteFiles].
  private static Path unpacked(TableState table, DeleteFile vector) {
    if (vector.keyMetadata() != null) {
      throw table.unreadable("its deletion vectors are encrypted");
    }
    Path file = path(table, vector);
    try {
      if (table.files() instanceof LocalStorage && !Files.exists(file)) {
        Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), null, null);
        try {
          unpack(table, vector, partial);
          Disk.sync(partial);
          Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(partial);
        }
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static PositionDeleteIndex read(TableState table, DeleteFile vector) throws IOException {
    try (SeekableInputStream in = table.files().io().newInputFile(vector.location()).newStream()) {
      in.seek(vector.contentOffset());
      return PositionDeleteIndex.deserialize(
          in.readNBytes(Math.toIntExact(vector.contentSizeInBytes())), vector);
    } catch (NotFoundException | IllegalArgumentException | java.nio.BufferUnderflowException _) {
      throw table.unreadable(
          "the deletion vector in '%s' is missing or damaged"
              .formatted(Locations.fileName(vector.location())));
    }
  }

  /// Takes positions in rising order.
  private static final class Words {
    private final PrintWriter out;
    private long word;
    private long bits;

    Words(PrintWriter out) {
      this.out = out;
      out.print("word,bits\n");
    }

    void add(long position) {
      if (position >> 6 != word) {
        out.print(word + "," + bits + "\n");
        word = position >> 6;
        bits = 0;
      }
      bits |= 1L << (position & 63);
    }

    void finish() throws IOException {
      out.print(word + "," + bits + "\n");
      if (out.checkError()) {
        throw new IOException("Could not unpack a deletion vector");
      }
    }
  }
}
