package dev.weir.grids.io;

import dev.weir.access.Location;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/// A file, folder or URL that the gate has let through. It need not exist. It holds nothing open,
/// serves one call, and may be used by many threads.
public abstract sealed class Resource permits LocalFile, RemoteFile {
  private static final int COPY_BYTES = 8 << 20;

  private final Visit visit;
  private final String name;

  Resource(Visit visit, String name) {
    this.visit = visit;
    this.name = name;
  }

  /// How to speak of it to the caller.
  public final String name() {
    return name;
  }

  /// Whether its name ends with one of these, in any letter case.
  public final boolean hasExtension(String... extensions) {
    String lower = name.toLowerCase(Locale.ROOT);
    return Arrays.stream(extensions).anyMatch(lower::endsWith);
  }

  /// What `reference` names, starting from the folder that holds this file.
  public final Resource sibling(String reference) {
    return visit.sibling(this, reference);
  }

  public final Resource child(String key) {
    return visit.child(this, key);
  }

  /// The folder that holds this, if the gate lets it through.
  public final Optional<Resource> parent() {
    return visit.parent(this);
  }

  /// The parameters in a URL's query, still encoded.
  public final Map<String, String> query() {
    Map<String, String> parameters = new LinkedHashMap<>();
    if (location() instanceof Location.Remote remote && remote.uri().getRawQuery() != null) {
      for (String parameter : remote.uri().getRawQuery().split("&", -1)) {
        String[] parts = parameter.split("=", 2);
        parameters.merge(
            parts[0], parts.length == 2 ? parts[1] : "", (one, other) -> one + "," + other);
      }
    }
    return parameters;
  }

  public abstract Optional<Path> localPath();

  /// Whether a file is there. A failure to find out is a refusal, never `false`.
  public abstract boolean exists() throws IOException, InterruptedException;

  public abstract long size() throws IOException, InterruptedException;

  /// The bytes of an extent, in a buffer from `allocator`, or nothing if the file is not there.
  abstract Optional<ByteBuffer> read(Extent extent, IntFunction<ByteBuffer> allocator)
      throws IOException, InterruptedException;

  abstract Location location();

  public final ByteBuffer read(long offset, int length) throws IOException, InterruptedException {
    return Extent.range(this, offset, length)
        .read(ByteBuffer::allocate)
        .orElseThrow(this::notFound);
  }

  /// The whole file. One of more than `limit` bytes is refused.
  public final byte[] readAll(int limit) throws IOException, InterruptedException {
    return readIfPresent(limit).orElseThrow(this::notFound);
  }

  public final Optional<byte[]> readIfPresent(int limit) throws IOException, InterruptedException {
    return Extent.whole(this, limit).read(ByteBuffer::allocate).map(ByteBuffer::array);
  }

  /// Copies it, for a library that reads only local files. One of more than `limit` bytes is
  /// refused.
  public final void copyTo(Path target, long limit) throws IOException, InterruptedException {
    long size = size();
    if (size > limit) {
      throw tooLarge(limit);
    }
    try (OutputStream out = Files.newOutputStream(target)) {
      for (long offset = 0; offset < size; offset += COPY_BYTES) {
        out.write(read(offset, (int) Math.min(COPY_BYTES, size - offset)).array());
      }
    }
  }

  public final Refusal notFound() {
    Refusal refusal = Refusal.of(CommonCode.NOT_FOUND, "There is no file '%s'.", name);
    return localPath().isPresent()
        ? refusal.next("Call list_files to see what there is.")
        : refusal;
  }

  final Refusal tooLarge(long limit) {
    return Refusal.of(
        CommonCode.TOO_LARGE,
        "'%s' is larger than the %,d bytes that such a file may have.",
        name,
        limit);
  }
}
