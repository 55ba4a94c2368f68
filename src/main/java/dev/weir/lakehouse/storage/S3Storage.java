package dev.weir.lakehouse.storage;

import com.google.common.hash.Hashing;
import dev.weir.engine.RemoteFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.io.FileIO;

/// The files under one prefix on S3. Workers read copies of them, in a folder of the [FileCache].
public final class S3Storage implements Storage {
  /// Issues what [Storage#vend] gives.
  interface Vendor {
    Vended vend(S3Location table, Access access, String holder);
  }

  private final S3Location root;
  private final S3Objects objects;
  private final Vendor vendor;
  private final Optional<URI> endpoint;
  private final FileCache cache;
  private final Path folder;

  S3Storage(
      S3Location root,
      S3Objects objects,
      Vendor vendor,
      Optional<URI> endpoint,
      FileCache cache,
      Path folder) {
    this.root = root;
    this.objects = objects;
    this.vendor = vendor;
    this.endpoint = endpoint;
    this.cache = cache;
    this.folder = folder;
  }

  @Override
  public String location() {
    return root.toString();
  }

  @Override
  public String bucket() {
    return root.bucket();
  }

  @Override
  public Optional<URI> s3Endpoint() {
    return endpoint;
  }

  @Override
  public FileIO io() {
    return new S3Files(objects, this::resolve);
  }

  @Override
  public Storage within(String location) {
    return new S3Storage(resolve(location), objects, vendor, endpoint, cache, folder);
  }

  @Override
  public void put(Path file, String location) {
    objects.put(resolve(location), file);
  }

  /// What S3 has accepted is durable.
  @Override
  public void sync(Collection<String> locations) {}

  @Override
  public List<StoredFile> list() {
    return objects.list(root).stream().filter(file -> contains(file.location())).toList();
  }

  @Override
  public boolean isEmpty(String location) {
    return objects.isEmpty(resolve(location));
  }

  @Override
  public void deleteUnder(String location) {
    S3Location under = resolve(location);
    objects.deleteUnder(under);
    if (under.equals(root)) {
      objects.deleteOwnBucket(root);
    }
  }

  @Override
  public Vended vend(String tableLocation, Access access, String holder) {
    S3Location table = resolve(tableLocation);
    if (table.equals(root)) {
      throw Locations.outside(tableLocation);
    }
    if (access == Access.WRITE) {
      objects.requireOwnBucket(table);
    }
    return vendor.vend(table, access, holder);
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public Path path(String location) {
    return folder.resolve(
        Hashing.sha256()
            .hashString(resolve(location).toString(), StandardCharsets.UTF_8)
            .toString()
            .substring(0, 32));
  }

  /// A data file, of the size that its manifest gives.
  public RemoteFile remote(String location, long bytes) {
    S3Location object = resolve(location);
    return derived(path(location), bytes, file -> objects.download(object, bytes, file));
  }

  /// A file that is worked out from what is stored, and cached like a copy.
  public RemoteFile derived(Path copy, long mostBytes, RemoteFile.Download download) {
    return new RemoteFile(copy, mostBytes, download, cache);
  }

  /// Refuses files that could never be in the cache together. Call it before taking a worker, which
  /// can read only folders that existed by then.
  public void expect(Collection<RemoteFile> files) {
    cache.requireRoomFor(files);
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private S3Location resolve(String location) {
    return S3Location.parse(location)
        .filter(root::covers)
        .orElseThrow(() -> Locations.outside(location));
  }
}
