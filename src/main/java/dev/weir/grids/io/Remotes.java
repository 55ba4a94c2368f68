package dev.weir.grids.io;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.weir.access.Gate;
import dev.weir.access.Location;
import dev.weir.access.S3Settings;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/// What all calls share of remote reading: clients, a bounded cache, time-outs and retries.
public final class Remotes {
  private static final Setting<Long> CACHE =
      Setting.bytes("remote_cache", "Memory for bytes read from URLs.", "256MB");
  private static final Setting<Duration> TIMEOUT =
      Setting.seconds("remote_timeout_seconds", "How long one request to a URL may take.", 30);

  public static final List<Setting<?>> SETTINGS = List.of(CACHE, TIMEOUT, S3Settings.ENDPOINT);

  private static final int ATTEMPTS = 4;
  private static final int FIRST_PAUSE_MILLIS = 100;
  private static final int MOST_REDIRECTS = 5;
  private static final int BYTES_PER_ENTRY = 256;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> PASSING_FAULTS = Set.of(408, 429, 500, 502, 503, 504);

  @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
  record Piece(RemoteFile.Version version, byte[] bytes) {}

  private record Key(URI uri, Extent.Part part, long offset, int length) {
    Key(URI uri, Extent extent) {
      this(uri, extent.part(), extent.offset(), extent.length());
    }
  }

  private final Duration timeout;
  private final Supplier<Cache<Key, Piece>> cache;
  private final Supplier<Transport> http = Suppliers.memoize(HttpTransport::new);
  private final Supplier<Transport> signedS3;
  private final Supplier<Transport> unsignedS3;

  public Remotes(Settings settings) {
    timeout = settings.get(TIMEOUT);
    // Plain least-recently-used: a cache that admits by frequency would turn away what was
    // fetched ahead, just before its use.
    cache =
        Suppliers.memoize(
            () ->
                CacheBuilder.newBuilder()
                    .concurrencyLevel(1)
                    .maximumWeight(settings.get(CACHE))
                    .weigher((Key _, Piece piece) -> piece.bytes().length + BYTES_PER_ENTRY)
                    .build());
    signedS3 = Suppliers.memoize(() -> S3Transport.signed(settings.get(S3Settings.ENDPOINT)));
    unsignedS3 = Suppliers.memoize(() -> S3Transport.unsigned(settings.get(S3Settings.ENDPOINT)));
  }

  /// The answer to posting JSON to a URL.
  public static byte[] post(Resource url, String json, int limit) throws InterruptedException {
    if (url instanceof RemoteFile remote) {
      return remote.post(json, limit);
    }
    throw Refusal.of(CommonCode.UNSUPPORTED, "'%s' is a file, and takes no POST.", url.name());
  }

  Optional<Piece> cached(URI uri, Extent extent) {
    return Optional.ofNullable(cache.get().getIfPresent(new Key(uri, extent)));
  }

  void keep(URI uri, Extent extent, Piece piece) {
    cache.get().put(new Key(uri, extent), piece);
  }

  /// A reply that is the bytes, "not modified" or "not found". Anything else is a refusal.
  Transport.Reply send(Gate gate, Transport.Request first) throws InterruptedException {
    Transport.Request request = first;
    String name = first.extent().file().name();
    for (int hops = 0; hops <= MOST_REDIRECTS; hops++) {
      Transport.Reply reply = sendUntilAnswered(request);
      if (!REDIRECTS.contains(reply.status()) || reply.redirect().isEmpty()) {
        return switch (reply.status()) {
          case Transport.OK, Transport.NOT_MODIFIED, Transport.NOT_FOUND -> reply;
          case Transport.OUT_OF_RANGE -> throw first.extent().truncated();
          default ->
              throw Refusal.of(
                  FileCode.READ_FAILED,
                  "The server of %s answered with status %d.",
                  name,
                  reply.status());
        };
      }
      Location.Remote target =
          (Location.Remote) gate.follow(request.location(), reply.redirect().get());
      request = new Transport.Request(target, first.extent(), first.unlessTag(), first.json());
    }
    throw Refusal.of(
        FileCode.READ_FAILED, "%s redirects more than %d times.", name, MOST_REDIRECTS);
  }

  private Transport.Reply sendUntilAnswered(Transport.Request request) throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        Transport.Reply reply = sendOnce(request);
        if (attempt == ATTEMPTS || !PASSING_FAULTS.contains(reply.status())) {
          return reply;
        }
      } catch (IOException | TimeoutException e) {
        if (attempt == ATTEMPTS) {
          throw Refusal.of(
              FileCode.READ_FAILED,
              "%s could not be read in %d attempts: %s.",
              request.extent().file().name(),
              ATTEMPTS,
              e instanceof TimeoutException
                  ? "the server did not answer in time"
                  : "the connection failed");
        }
      }
      long pause = (long) FIRST_PAUSE_MILLIS << (attempt - 1);
      Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
    }
  }

  /// On a virtual thread, where an interrupt ends even a blocked read of a socket.
  private Transport.Reply sendOnce(Transport.Request request)
      throws IOException, InterruptedException, TimeoutException {
    Location.Remote location = request.location();
    Transport transport =
        (!"s3".equalsIgnoreCase(location.uri().getScheme())
                ? http
                : location.isSigned() ? signedS3 : unsignedS3)
            .get();
    FutureTask<Transport.Reply> task = new FutureTask<>(() -> transport.send(request));
    Thread.startVirtualThread(task);
    try {
      return task.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw Parallel.rethrow(e);
    } finally {
      task.cancel(true);
    }
  }
}
