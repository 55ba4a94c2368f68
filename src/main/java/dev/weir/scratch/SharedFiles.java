package dev.weir.scratch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/// Storage that all replicas reach, for what is too large for the control database.
public interface SharedFiles {
  /// The file stays where it is.
  void put(String name, Path file) throws IOException;

  InputStream open(String name) throws IOException;

  void delete(String name);
}
