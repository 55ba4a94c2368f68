package dev.weir.grids.io;

import static java.util.Objects.requireNonNull;

import dev.weir.access.Gate;
import dev.weir.access.Location;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A file on a web server or in S3.
///
/// The first answer in a call fixes its version. Cached bytes of that version are then used without
/// asking, and an answer from any other version is an error.
final class RemoteFile extends Resource {
  /// @param tag the ETag, or without one a value that no other call has
  record Version(String tag, long size, boolean isLasting) {}

  private final Location.Remote location;
  private final Gate gate;
  private final Remotes remotes;
  private final AtomicReference<@Nullable Version> version = new AtomicReference<>();
  private volatile boolean isAbsent;

  RemoteFile(Visit visit, Location.Remote location, Gate gate, Remotes remotes) {
    super(visit, Gate.withoutQuery(location.uri()).replaceFirst("/$", ""));
    this.location = location;
    this.gate = gate;
    this.remotes = remotes;
  }

  @Override
  public Optional<Path> localPath() {
    return Optional.empty();
  }

  @Override
  public boolean exists() throws InterruptedException {
    return version.get() != null || bytes(Extent.range(this, 0, 1)).isPresent();
  }

  @Override
  public long size() throws InterruptedException {
    if (!exists()) {
      throw notFound();
    }
    return requireNonNull(version.get()).size();
  }

  @Override
  Location location() {
    return location;
  }

  @Override
  Optional<ByteBuffer> read(Extent extent, IntFunction<ByteBuffer> allocator)
      throws InterruptedException {
    return bytes(extent).map(bytes -> allocator.apply(bytes.length).put(bytes).flip());
  }

  /// Whether reading this would move no bytes, unless the file has changed.
  boolean isCached(Extent extent) {
    return cached(extent).isPresent();
  }

  /// Gets extents that lie in order and close together with one request, and caches each.
  void fetch(List<Extent> run) throws InterruptedException {
    Extent first = run.getFirst();
    if (run.size() == 1) {
      Optional<byte[]> _ = bytes(first);
      return;
    }
    long end = run.stream().mapToLong(Extent::end).max().orElseThrow();
    Optional<byte[]> all =
        request(
            Extent.range(this, first.offset(), Math.toIntExact(end - first.offset())),
            Optional.empty());
    for (Extent extent : run) {
      int from = (int) (extent.offset() - first.offset());
      all.ifPresent(bytes -> keep(extent, Arrays.copyOfRange(bytes, from, from + extent.length())));
    }
  }

  private Optional<byte[]> bytes(Extent extent) throws InterruptedException {
    if (isAbsent) {
      return Optional.empty();
    }
    if (extent.length() == 0) {
      return Optional.of(new byte[0]);
    }
    Optional<Remotes.Piece> cached = cached(extent);
    if (cached.isPresent() && cached.get().version().equals(version.get())) {
      return Optional.of(cached.get().bytes());
    }
    Optional<byte[]> bytes = request(extent, cached);
    bytes.ifPresent(each -> keep(extent, each));
    return bytes;
  }

  private Optional<Remotes.Piece> cached(Extent extent) {
    Version seen = version.get();
    return remotes
        .cached(location.uri(), extent)
        .filter(piece -> seen == null ? piece.version().isLasting() : piece.version().equals(seen));
  }

  private void keep(Extent extent, byte[] bytes) {
    remotes.keep(location.uri(), extent, new Remotes.Piece(requireNonNull(version.get()), bytes));
  }

  private Optional<byte[]> request(Extent extent, Optional<Remotes.Piece> cached)
      throws InterruptedException {
    Transport.Reply reply =
        remotes.send(
            gate,
            new Transport.Request(
                location, extent, cached.map(piece -> piece.version().tag()), Optional.empty()));
    if (reply.status() == Transport.NOT_FOUND) {
      if (version.get() != null) {
        throw changed();
      }
      isAbsent = true;
      return Optional.empty();
    }
    if (reply.status() == Transport.NOT_MODIFIED) {
      settle(cached.orElseThrow(this::changed).version());
      return cached.map(Remotes.Piece::bytes);
    }
    settle(
        new Version(
            reply.tag().orElseGet(() -> UUID.randomUUID().toString()),
            reply.size(),
            reply.tag().isPresent()));
    return Optional.of(reply.body());
  }

  private void settle(Version answered) {
    Version seen = version.compareAndExchange(null, answered);
    if (seen != null
        && (seen.size() != answered.size()
            || (seen.isLasting() && answered.isLasting() && !seen.tag().equals(answered.tag())))) {
      throw changed();
    }
  }

  /// Sends JSON to this URL, as a STAC API may ask for its next page. The answer is not cached.
  byte[] post(String json, int limit) throws InterruptedException {
    Transport.Reply reply =
        remotes.send(
            gate,
            new Transport.Request(
                location, Extent.whole(this, limit), Optional.empty(), Optional.of(json)));
    if (reply.status() == Transport.NOT_FOUND) {
      throw notFound();
    }
    return reply.body();
  }

  private Refusal changed() {
    return Refusal.of(CommonCode.CONFLICT, "%s changed while it was being read.", name())
        .next("Ask again.");
  }
}
