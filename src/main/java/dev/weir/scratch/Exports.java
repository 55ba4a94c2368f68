package dev.weir.scratch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.access.Rights;
import dev.weir.config.Disk;
import dev.weir.config.Settings;
import dev.weir.config.TempFolder;
import dev.weir.config.Workspace;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Hands an exported file to its caller: to the owner under the workspace's `exports/`, and to a
/// user by a link that soon ends.
public final class Exports {
  private static final Logger LOG = LoggerFactory.getLogger(Exports.class);
  private static final int MOST_LINKS_PER_CALLER = 16;

  /// A file to send.
  public record Download(Opener content, long bytes, String fileName, String mediaType) {}

  /// Gives a file's bytes.
  @FunctionalInterface
  public interface Opener {
    InputStream open() throws IOException;
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Exported(
      String name,
      ExportFormat format,
      @JsonProperty("row_count") long rowCount,
      long bytes,
      @Nullable String path,
      @Nullable String url,
      @JsonProperty("expires_at") @Nullable String expiresAt) {}

  private record Link(Caller caller, Path file, Download download, Set<Grant> grants, Instant end) {
    long bytes() {
      return download.bytes();
    }
  }

  private final Workspace workspace;
  private final Rights rights;
  private final Optional<SharedLinks> shared;
  private final InstantSource clock;
  private final Duration lifetime;
  private final long mostBytes;

  /// By token, the oldest first.
  private final Map<String, Link> links = new LinkedHashMap<>();

  private volatile @Nullable URI base;

  public Exports(
      Workspace workspace,
      Settings settings,
      Rights rights,
      Optional<Shelf> shelf,
      InstantSource clock) {
    this.shared = shelf.map(found -> new SharedLinks(found, rights));
    this.workspace = workspace;
    this.rights = rights;
    this.clock = clock;
    this.lifetime = settings.get(ScratchSettings.LINK_EXPIRY);
    this.mostBytes = settings.get(ScratchSettings.DISK);
  }

  /// Says where the HTTP door answers `/exports/{token}`.
  public void serveAt(URI base) {
    this.base = base;
  }

  /// The file behind a link, while the link and its caller's rights last.
  public Optional<Download> redeem(String token) {
    return shared.isPresent() ? shared.get().redeem(token) : redeemOwn(token);
  }

  private synchronized Optional<Download> redeemOwn(String token) {
    end(link -> link.end().isBefore(clock.instant()));
    return Optional.ofNullable(links.get(token))
        .filter(
            link -> rights.exists(link.caller()) && link.grants().stream().allMatch(Grant::holds))
        .map(Link::download);
  }

  Exported export(Call call, Runner runner, String table, ExportFormat format)
      throws IOException, InterruptedException {
    String name = runner.space().table(table).name().spelling();
    Set<Grant> grants = Inputs.of(runner.wholeOf(name), runner.space()).grants();
    Path file = runner.space().newFile(format.extension());
    try {
      long rowCount = ExportWriter.write(runner, name, format, file);
      long bytes = Files.size(file);
      if (call.caller() instanceof Caller.Owner) {
        return new Exported(
            name, format, rowCount, bytes, save(file, name, format).toString(), null, null);
      }
      Download download =
          new Download(
              () -> Files.newInputStream(file),
              bytes,
              name + "." + format.extension(),
              format.mediaType());
      Link link = new Link(call.caller(), file, download, grants, clock.instant().plus(lifetime));
      return new Exported(
          name,
          format,
          rowCount,
          bytes,
          null,
          publish(link).toString(),
          link.end().truncatedTo(ChronoUnit.SECONDS).toString());
    } catch (IOException | InterruptedException | RuntimeException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  /// The file appears whole or not at all, and never over one that is there.
  private Path save(Path file, String name, ExportFormat format) throws IOException {
    Path folder = workspace.root().resolve("exports");
    try (TempFolder beside = TempFolder.hiddenIn(folder)) {
      Path finished = Files.move(file, beside.path().resolve("export"));
      for (int attempt = 1; ; attempt++) {
        Path target =
            folder.resolve(name + (attempt == 1 ? "" : "-" + attempt) + "." + format.extension());
        try {
          Disk.publish(finished, target);
          return target;
        } catch (FileAlreadyExistsException _) {
          // Try the next number.
        }
      }
    }
  }

  private URI publish(Link link) throws IOException {
    byte[] secret = new byte[32];
    new SecureRandom().nextBytes(secret);
    String token = HexFormat.of().formatHex(secret);
    if (shared.isPresent()) {
      shared.get().put(token, link.caller(), link.grants(), link.file(), link.download(), lifetime);
      Files.delete(link.file());
    } else {
      keep(token, link);
    }
    return requireNonNull(base, "The HTTP door has not said where it serves")
        .resolve("/exports/" + token);
  }

  private synchronized void keep(String token, Link link) {
    end(other -> other.end().isBefore(clock.instant()));
    List<Link> own =
        new ArrayList<>(
            links.values().stream()
                .filter(other -> other.caller().id().equals(link.caller().id()))
                .toList());
    while (!own.isEmpty()
        && (own.size() >= MOST_LINKS_PER_CALLER
            || own.stream().mapToLong(Link::bytes).sum() + link.bytes() > mostBytes)) {
      end(own.removeFirst()::equals);
    }
    links.put(token, link);
  }

  private void end(Predicate<Link> hasEnded) {
    for (Link link : links.values().stream().filter(hasEnded).toList()) {
      links.values().remove(link);
      try {
        Files.deleteIfExists(link.file());
      } catch (IOException e) {
        LOG.warn("Could not remove an export: {}", e.toString());
      }
    }
  }
}
