package dev.weir.lakehouse.load;

import com.google.common.io.MoreFiles;
import dev.weir.tool.Progress;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.UUID;
import java.util.zip.GZIPInputStream;

/// A file's content, unpacked if its name ends in `.gz`.
record InputBytes(Path file) {
  private static final int BUFFER = 1 << 16;

  /// In lower case, without `.gz`.
  String ending() {
    Path name = isGzipped() ? Path.of(MoreFiles.getNameWithoutExtension(file)) : file;
    return MoreFiles.getFileExtension(name).toLowerCase(Locale.ROOT);
  }

  InputStream open(Progress progress) throws IOException {
    double size = Math.max(1, Files.size(file));
    InputStream watched =
        new FilterInputStream(new FileInputStream(file.toFile())) {
          private long done;

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int count = super.read(into, offset, length);
            done += Math.max(0, count);
            progress.report(done / size);
            return count;
          }
        };
    return isGzipped() ? new GZIPInputStream(watched, BUFFER) : watched;
  }

  /// The content under a name that DuckDB cannot take for a pattern. Only gzip costs a real copy.
  Path plainCopyIn(Path folder) throws IOException {
    Path copy = folder.resolve("input-" + UUID.randomUUID());
    if (!isGzipped()) {
      return Files.createSymbolicLink(copy, file.toAbsolutePath());
    }
    try (InputStream content = open(Progress.IGNORED)) {
      Files.copy(content, copy);
    }
    return copy;
  }

  boolean isGzipped() {
    return MoreFiles.getFileExtension(file).equalsIgnoreCase("gz");
  }
}
