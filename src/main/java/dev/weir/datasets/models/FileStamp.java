package dev.weir.datasets.models;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Tells one state of a file from another.
record FileStamp(@Nullable Object identity, long size, FileTime modified) {
  /// Empty if there is no such file.
  static Optional<FileStamp> of(Path file) {
    try {
      if (!Files.exists(file)) {
        return Optional.empty();
      }
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return Optional.of(new FileStamp(found.fileKey(), found.size(), found.lastModifiedTime()));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  static List<Optional<FileStamp>> of(List<Path> files) {
    return files.stream().map(FileStamp::of).toList();
  }
}
