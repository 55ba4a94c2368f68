package dev.weir.lakehouse.scan;

import static dev.weir.tool.CommonCode.UNSUPPORTED;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/// Iceberg's access to the files under one folder. Metadata can name any path, so each is checked.
public record LocalFiles(Path database, Path folder) implements FileIO {
  private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//)?");

  public LocalFiles(Path database) {
    this(database, database);
  }

  /// Iceberg's locations look like URIs, but are not percent-encoded. They are absolute, so what
  /// stands before the database's id is replaced: the workspace may have been moved or copied.
  public Path resolve(String location) {
    String written = FILE_SCHEME.matcher(location).replaceFirst("");
    String anchor = "/" + database.getFileName() + "/";
    int start = written.startsWith("/") ? written.indexOf(anchor) : -1;
    Path path =
        (start < 0
                ? Path.of(written)
                : database.resolve(written.substring(start + anchor.length())))
            .normalize();
    if (!path.startsWith(folder)) {
      throw Refusal.of(
              UNSUPPORTED,
              "The file '%s' lies outside its table's location, so it is not read.",
              path.getFileName())
          .next("Rewrite the table with all its files under its own location in the workspace.");
    }
    return path;
  }

  @Override
  public InputFile newInputFile(String location) {
    return org.apache.iceberg.Files.localInput(resolve(location).toFile());
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return org.apache.iceberg.Files.localOutput(resolve(location).toFile());
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(resolve(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /// Returns once a file, or a folder's list of entries, would survive a power cut.
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
