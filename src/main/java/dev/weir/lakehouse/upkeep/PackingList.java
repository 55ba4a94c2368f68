package dev.weir.lakehouse.upkeep;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/// The last entry of a backup, which is a ZIP file: what the others are.
///
/// @param files by their paths in the workspace
/// @param notes what the backup lacks
public record PackingList(int format, String madeAt, List<Item> files, List<String> notes) {
  static final String NAME = "weir-backup.json";
  static final int FORMAT = 1;

  /// One file of the workspace.
  public record Item(String path, long bytes, String sha256) {
    /// Copies a stream, and describes what passed.
    static Item copy(String path, InputStream from, OutputStream to) throws IOException {
      HashingInputStream hashing = new HashingInputStream(Hashing.sha256(), from);
      return new Item(path, hashing.transferTo(to), hashing.hash().toString());
    }
  }

  public long bytes() {
    return files.stream().mapToLong(Item::bytes).sum();
  }
}
