package dev.weir.lakehouse.storage;

import dev.weir.config.Disk;
import dev.weir.config.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/// The files under `root`, which lies in or is `folder`, a database's folder in the warehouse.
public record LocalStorage(Path folder, Path root) implements Storage, FileIO {
  private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//)?");

  public LocalStorage(Path folder) {
    this(folder, folder);
  }

  @Override
  public String location() {
    return "file://" + root;
  }

  @Override
  public String bucket() {
    return String.valueOf(folder.getFileName());
  }

  @Override
  public Optional<URI> s3Endpoint() {
    return Optional.empty();
  }

  @Override
  public FileIO io() {
    return this;
  }

  /// Engines write `file:///a`, `file:/a` or `/a`.
  @Override
  public boolean contains(String location) {
    return Storage.super.contains("file://" + FILE_SCHEME.matcher(location).replaceFirst(""))
        && !hasLink(path(location));
  }

  @Override
  public Storage within(String location) {
    return new LocalStorage(folder, path(location));
  }

  /// Locations are absolute, so what stands before the database's id is replaced: the workspace may
  /// have been moved or copied.
  @Override
  public Path path(String location) {
    String written = FILE_SCHEME.matcher(location).replaceFirst("");
    String anchor = "/" + folder.getFileName() + "/";
    int start = written.startsWith("/") ? written.indexOf(anchor) : -1;
    Path path =
        (start < 0 ? Path.of(written) : folder.resolve(written.substring(start + anchor.length())))
            .normalize();
    if (!path.startsWith(root)) {
      throw Locations.outside(location);
    }
    return path;
  }

  @Override
  public void put(Path file, String location) {
    Path placed = unlinked(location);
    try {
      Files.createDirectories(placed.getParent());
      settle(List.of(Files.move(file, placed)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void sync(Collection<String> locations) {
    try {
      settle(locations.stream().map(this::unlinked).toList());
    } catch (NoSuchFileException e) {
      throw new NotFoundException(
          "No such file: %s", Locations.fileName(String.valueOf(e.getFile())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<StoredFile> list() {
    List<StoredFile> files = new ArrayList<>();
    try {
      list(root, files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  /// A file that was copied or moved in may have kept an old time of writing, but not of status.
  private static void list(Path folder, List<StoredFile> files) throws IOException {
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder)) {
      for (Path path : paths) {
        try {
          BasicFileAttributes file =
              Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
          if (file.isDirectory()) {
            list(path, files);
          } else if (file.isRegularFile()) {
            FileTime changed = (FileTime) Files.getAttribute(path, "unix:ctime");
            files.add(new StoredFile("file://" + path, file.size(), changed.toInstant()));
          }
        } catch (NoSuchFileException _) {
          // A writer has just taken it back.
        }
      }
    } catch (NoSuchFileException _) {
      // Nothing has been stored there, or it has just been purged.
    }
  }

  @Override
  public boolean isEmpty(String location) {
    try (Stream<Path> paths = Files.walk(path(location))) {
      return paths.allMatch(path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS));
    } catch (NoSuchFileException _) {
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void deleteUnder(String location) {
    try {
      Path doomed = unlinked(location);
      if (Files.exists(doomed)) {
        Folders.delete(doomed);
        // A power cut must not bring back files that no row accounts for.
        Disk.sync(Objects.requireNonNull(doomed.getParent()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Vended vend(String tableLocation, Access access, String holder) {
    return Vended.NOTHING;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Named(location, org.apache.iceberg.Files.localInput(unlinked(location).toFile()));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Durable(this, location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(unlinked(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /// Any of the folders above a new file may be new too.
  private void settle(List<Path> files) throws IOException {
    for (Path path : files.stream().flatMap(this::upwards).distinct().toList()) {
      Disk.sync(path);
    }
    Disk.sync(folder);
    Disk.sync(folder.resolve(".."));
  }

  /// A link could lead to another table, or out of the warehouse.
  private Path unlinked(String location) {
    Path path = path(location);
    if (hasLink(path)) {
      throw Locations.outside(location);
    }
    return path;
  }

  private boolean hasLink(Path path) {
    return upwards(path).anyMatch(Files::isSymbolicLink);
  }

  /// A path and those above it, short of the database's folder.
  private Stream<Path> upwards(Path path) {
    return Stream.iterate(
        path, each -> !each.equals(folder), each -> Objects.requireNonNull(each.getParent()));
  }

  /// Iceberg's own local files answer with a bare path, which would then be written into metadata.
  private record Named(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private record Durable(LocalStorage storage, String location, Path path) implements OutputFile {
    Durable(LocalStorage storage, String location) {
      this(storage, location, storage.unlinked(location));
    }

    @Override
    public PositionOutputStream create() {
      return new BufferedOutput(
          bytes -> {
            Files.createDirectories(path.getParent());
            storage.settle(List.of(Files.write(path, bytes, StandardOpenOption.CREATE_NEW)));
          });
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      storage.deleteFile(location);
      return create();
    }

    @Override
    public InputFile toInputFile() {
      return storage.newInputFile(location);
    }
  }
}
